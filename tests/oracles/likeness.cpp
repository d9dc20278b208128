#include "oracles/likeness.hpp"

#include <numeric>
#include <unsupported/Eigen/FFT>

#include "earshot/client.hpp"
#include "earshot/song_file.hpp"
#include "oracles/fluidsynth.hpp"
#include "performance/song/midi_events.hpp"
#include "performance/song/midi_output.hpp"
#include "support/signal.hpp"

namespace earshot::test {
namespace {

constexpr std::size_t frame_size = 2048, bands = 64;

/// The power of both channels in each mel band of each frame.
std::vector<double> mel_powers(View stereo) {
  const auto mel = [](double hertz) { return std::log(1 + hertz / 700); };
  std::vector<float> window(frame_size);
  std::vector<double> places(frame_size / 2);  // Of each bin, in band widths from the lowest edge.
  for (std::size_t i = 0; i < frame_size; ++i) {
    const double share = static_cast<double>(i) / frame_size;
    window[i] = static_cast<float>(1 - std::cos(tau * share));
    if (i < places.size())
      places[i] = (bands + 1) * (mel(share * FluidSynth::rate) - mel(40)) / (mel(16'000) - mel(40));
  }
  Eigen::FFT<float> fft;
  std::vector<float> frame(frame_size);
  std::vector<std::complex<float>> spectrum;
  std::vector<double> powers;
  for (; stereo.size() >= 2 * frame_size; stereo = stereo.subspan(2 * frame_size)) {
    std::array<double, bands + 2> edges{};
    for (std::size_t channel = 0; channel < 2; ++channel) {
      for (std::size_t i = 0; i < frame_size; ++i) frame[i] = stereo[2 * i + channel] * window[i];
      fft.fwd(spectrum, frame);
      for (std::size_t bin = 0; bin < places.size(); ++bin) {
        if (places[bin] < 0 || places[bin] >= bands + 1) continue;
        const auto below = static_cast<std::size_t>(places[bin]);
        const double share = places[bin] - static_cast<double>(below);
        edges[below] += (1 - share) * std::norm(spectrum[bin]);
        edges[below + 1] += share * std::norm(spectrum[bin]);
      }
    }
    powers.insert(powers.end(), edges.begin() + 1, edges.end() - 1);
  }
  return powers;
}

double mel_distance(const std::vector<double>& ours, const std::vector<double>& theirs) {
  const double match = std::reduce(theirs.begin(), theirs.end()) /
                       std::max(std::reduce(ours.begin(), ours.end()), 1e-30);
  const double floor = std::max(1e-6 * std::ranges::max(theirs), 1e-30);
  double sum = 0;
  double cells = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (std::max(ours[i] * match, theirs[i]) <= floor) continue;
    sum += std::abs(10 * std::log10(std::max(ours[i] * match, floor) / std::max(theirs[i], floor)));
    ++cells;
  }
  return cells > 0 ? sum / cells : INFINITY;
}

double correlation(View stereo) {
  double both = 0;
  double left = 0;
  double right = 0;
  for (std::size_t i = 0; i < stereo.size(); i += 2) {
    both += stereo[i] * stereo[i + 1];
    left += stereo[i] * stereo[i];
    right += stereo[i + 1] * stereo[i + 1];
  }
  return both / std::sqrt(left * right + 1e-30);
}

/// FluidSynth has no ports, so it plays each port's tracks as a file of their own.
std::vector<song::Buffer> files_by_port(std::span<const std::uint8_t> midi) {
  const Bytes file{midi};
  const song::MidiEvents read = song::read_midi_events(file).value();
  std::map<int, int> ports;  // Of each track.
  std::set<int> used;
  for (const song::MidiEvent& event : read.events) {
    if (event.status == song::midi::meta && event.first == song::midi::port)
      used.insert(ports.try_emplace(event.track, file[event.data_at]).first->second);
  }
  if (used.size() <= 1) return {{midi.begin(), midi.end()}};

  std::vector<song::Buffer> files;
  for (const int port : used) {
    song::TrackWriter track;
    for (const auto& [tick, data_at, data_size, number, status, first, second] : read.events) {
      if (status == song::midi::meta && first == song::midi::tempo)
        track.add(tick, {status, first}, file.sub(data_at, data_size).text());
      if (status >= song::midi::system_exclusive || ports[number] != port) continue;
      const bool is_short = (status & 0xe0) == song::midi::program;
      is_short ? track.add(tick, {status, first}) : track.add(tick, {status, first, second});
    }
    song::Buffer& bytes =
        files.emplace_back(song::Buffer{'M', 'T', 'h', 'd', 0, 0, 0, 6, 0, 0, 0, 1});
    song::put_big(bytes, read.ticks_per_quarter, 2);
    track.write(bytes, read.events.back().tick);
  }
  return files;
}

Signal render(const std::filesystem::path& font, Song song, std::size_t samples) {
  ClientOptions options{.send = [](Delivery, Packet) {}, .loading = Loading::in_step};
  options.rules.song_effects = false;
  options.bank = Bank::open(font).value();
  Client client = Client::create(options).value();
  (void)client.songs().play(std::make_shared<Song>(std::move(song))).value();
  Signal out(samples);
  for (std::size_t at = 0; at < samples; at += 512) {
    client.update();
    client.render(std::span{out}.subspan(at, 512));
  }
  return out;
}

/// Where FluidSynth's file player put a song's events. It is early or late by up to half a tick
/// and a block, and loses a little more at each change of tempo.
class PlayerTiming {
 public:
  PlayerTiming(const Song& song, std::span<const FluidSynth::Event> events) {
    for (const auto& [key, on, seconds] : events)
      sent_[key % 128][on ? 1 : 0].emplace_back(seconds +
                                                1.0 * FluidSynth::block / FluidSynth::rate);
    std::multimap<Seconds, int> starts;
    for (const Track& track : song.tracks) {
      for (const Note& note : track.notes) starts.emplace(note.start, note.key);
    }
    for (const auto& [time, key] : starts)
      lag_.set(time, static_cast<float>((of_event(time, key, true) - time).count()));
  }

  [[nodiscard]] Seconds of_event(Seconds time, int key, bool on) const {
    constexpr Seconds reach{0.07};
    const Seconds expected = time + Seconds{lag_.at(time)};
    const std::vector<Seconds>& sent = sent_[key][on ? 1 : 0];
    const std::span near{std::ranges::lower_bound(sent, expected - reach),
                         std::ranges::upper_bound(sent, expected + reach)};
    const auto gap = [&](Seconds each) { return std::chrono::abs(each - expected); };
    return near.empty() ? expected : std::ranges::min(near, {}, gap);
  }
  [[nodiscard]] Curve of_curve(const Curve& curve) const {
    Curve moved{curve.at(Seconds::min())};
    for (const auto& [at, value] : curve.points())
      moved.set(std::max(at + Seconds{lag_.at(at)} - Seconds{1e-6}, Seconds{0}), value);
    return moved;
  }

 private:
  std::array<std::array<std::vector<Seconds>, 2>, 128> sent_;
  Curve lag_{0};
};

Song in_step_with(Song song, std::span<const FluidSynth::Event> events) {
  const PlayerTiming timing{song, events};
  std::map<std::shared_ptr<const Controls>, std::shared_ptr<Controls>> moved;
  for (Track& track : song.tracks) {
    for (Note& note : track.notes) {
      const Seconds end = timing.of_event(note.end(), note.key, false);
      note.start = std::max(timing.of_event(note.start, note.key, true), Seconds{0});
      note.length = std::max(end - note.start, Seconds{0});
    }
    std::ranges::stable_sort(track.notes, {}, &Note::start);
    std::shared_ptr<Controls>& controls = moved[track.controls];
    if (!controls) {
      controls = std::make_shared<Controls>(*track.controls);
      for (Curve* curve :
           {&controls->volume, &controls->expression, &controls->pan, &controls->bend})
        *curve = timing.of_curve(*curve);
      for (auto& [controller, curve] : controls->others) curve = timing.of_curve(curve);
    }
    track.controls = controls;
  }
  return song;
}

}  // namespace

std::string_view fluidsynths_fault(std::string_view name) {
  if (name.starts_with("jazz-running-status-")) return "it cannot read the file";
  if (name == "jazz-2-tracks-type-2") return "it plays the tracks of format 2 together";
  if (name == "jazz-control-00-20-bank-select") return "it ignores General MIDI 2's banks";
  if (name == "jazz-rpn-00-00-pitch-bend-range") return "it ignores the cents of a bend range";
  if (name == "musician-tempo-variation") return "it runs fast when every tick changes the tempo";
  if (name.ends_with("drum-part-change")) return "it keeps drums on a part that GS makes melodic";
  return {};
}

std::optional<Likeness> compare_with_fluidsynth(const std::filesystem::path& font,
                                                std::span<const std::uint8_t> midi,
                                                Seconds longest) {
  const Song song = read_song(midi, {.on_problem = nullptr}).value();
  const double seconds = std::min(std::max(song.length, song.notes_end()), longest).count();
  Signal theirs((static_cast<std::size_t>(seconds * FluidSynth::rate) / frame_size + 1) * 2 *
                frame_size);
  std::vector<FluidSynth::Event> events;
  for (const song::Buffer& file : files_by_port(midi)) {
    FluidSynth synthesizer{font, file};
    Signal part(theirs.size());
    synthesizer.render(part);
    std::ranges::transform(theirs, part, theirs.begin(), std::plus{});
    std::ranges::copy(synthesizer.events, std::back_inserter(events));
  }
  std::ranges::stable_sort(events, {}, &FluidSynth::Event::seconds);
  const Signal ours = render(font, song, theirs.size());
  if (std::max(peak(ours), peak(theirs)) < 1e-6) return std::nullopt;

  const std::vector<double> wanted = mel_powers(theirs);
  const Signal in_step = render(font, in_step_with(song, events), theirs.size());
  return Likeness{mel_distance(mel_powers(ours), wanted), mel_distance(mel_powers(in_step), wanted),
                  std::abs(correlation(ours) - correlation(theirs))};
}

}  // namespace earshot::test

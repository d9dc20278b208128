// How near the sampler comes to FluidSynth playing the same MIDI file.

#include <fmt/format.h>

#include <complex>

#include "song_peer.hpp"
#include "support/signal.hpp"

namespace earshot::bench {
namespace {

using test::Signal;
using test::View;

int blocks_in(const Song& song) {
  return static_cast<int>((song.length.count() + 1) * rate / block);
}

/// Calls `take` with the left and right of each frame.
template <class Take>
void render(Client& client, Song song, const Take& take) {
  const int blocks = blocks_in(song);
  const SongId id = client.songs().play(std::make_shared<Song>(std::move(song))).value();
  std::array<float, 2 * std::size_t{block}> samples{};
  client.update();
  for (int count = 0; count < blocks || client.songs().position(id); ++count) {
    client.render(samples);
    client.update();
    for (std::size_t at = 0; at < samples.size() && count < blocks; at += 2)
      take(samples[at], samples[at + 1]);
  }
}

struct Worst {
  double size = 0;
  std::string where;
  std::vector<double> all{};

  void note(double difference, std::string place) {
    all.push_back(std::abs(difference));
    if (std::abs(difference) > std::abs(size))
      std::tie(size, where) = std::pair{difference, std::move(place)};
  }
  void print(std::string_view what, std::string_view unit, std::optional<double> target = {}) {
    std::ranges::sort(all);
    fmt::print("  {:<40}of {:>3}: median {:.2f}, worst {:+.2f} {} ({}){}\n", what, all.size(),
               all[all.size() / 2], size, unit, where,
               target ? fmt::format("  {} {}", *target, verdict(std::abs(size) <= *target)) : "");
  }
};

/// FluidSynth has two errors of its own, so the figures that hold them are shown apart: its file
/// player is late by a varying amount, and each of its bends falls short by 1/128.
struct NoteFigures {
  Worst onsets, onsets_by_player, pitches, wide_pitches;
};

void compare_loudness(const MidiFile& file, Worst& worst) {
  std::array<double, 16> theirs{};
  Synthesizer synthesizer{file, 16};
  for (int count = blocks_in(*file.song); count > 0; --count) {
    const auto& outputs = synthesizer.render();
    for (std::size_t output = 0; output < outputs.size(); ++output)
      theirs[output / 2] += std::pow(test::rms(outputs[output]), 2) * block;
  }
  Client client = Client::create(song_client_options()).value();
  for (int channel = 1; channel <= 16; ++channel) {
    if (std::ranges::count(file.song->tracks, channel, &Track::channel) == 0) continue;
    Song alone = *file.song;
    for (Track& track : alone.tracks) track.settings.muted = track.channel != channel;
    double ours = 0;
    render(client, std::move(alone),
           [&](float left, float right) { ours += left * left + right * right; });
    constexpr double floor = 1e-4;  // For a channel whose volume is 0.
    worst.note(10 * std::log10((ours + floor) / (theirs[channel - 1] + floor)),
               fmt::format("{}, channel {}", file.name, channel));
  }
}

/// The power-weighted mean of the pitch within 70 cents of `hertz`, in cents from it, and that
/// power.
std::pair<double, double> pitch_near(View signal, double hertz) {
  double power = 0;
  double moment = 0;
  for (int cents = -70; cents <= 70; cents += 2) {
    const auto turn = std::polar(1.0, test::tau * hertz * std::exp2(cents / 1200.0) / rate);
    const auto window_turn = std::polar(1.0, test::tau / static_cast<double>(signal.size()));
    std::complex<double> phase = 1;
    std::complex<double> window = 1;
    std::complex<double> sum = 0;
    for (const float sample : signal)
      sum += (phase *= turn) * (sample * (1 - (window *= window_turn).real()));
    power += std::norm(sum);
    moment += std::norm(sum) * cents;
  }
  return {moment / power, power};
}

/// Notes apart from each other: as written, bent within the usual two semitones, and bent beyond.
constexpr std::array bends{0.0F, -1.3F, 1.8F, 4.6F};
constexpr double spacing = 6.00071;
constexpr int test_key = 67;

Song test_song(Instrument instrument, int key) {
  Controls controls;
  Track track{.instrument = instrument};
  for (const float bend : bends) {
    const Seconds start{0.1 + 0.00137 * key + 0.0011 * instrument +
                        spacing * static_cast<double>(track.notes.size())};
    controls.bend.set(start - Seconds{0.05}, bend);
    track.notes.push_back({start, Seconds{0.8}, static_cast<std::uint8_t>(key), 100});
  }
  track.controls = std::make_shared<Controls>(controls);
  return {.tracks = {track}, .length = track.notes.back().end()};
}

Signal mono_of(Synthesizer& synthesizer, int blocks) {
  Signal mono;
  for (; blocks > 0; --blocks) {
    const auto& ears = synthesizer.render();
    std::ranges::transform(ears[0], ears[1], std::back_inserter(mono), std::plus{});
  }
  return mono;
}

void compare_notes(Instrument instrument, int key, NoteFigures& figures) {
  const MidiFile file =
      midi_file("", write_song(test_song(instrument, key), SongFormat::midi).value().bytes);
  Synthesizer synthesizer{file};
  const Signal theirs = mono_of(synthesizer, blocks_in(*file.song));
  synthesizer.strike_alone(instrument, key);
  const Signal struck = mono_of(synthesizer, 20);
  Signal ours;
  Client client = Client::create(song_client_options()).value();
  render(client, *file.song, [&](float left, float right) { ours.push_back(left + right); });

  const std::string name = fmt::format("{}, key {}", instrument_name(instrument), key);
  const auto onset = [](View signal) { return static_cast<double>(test::onset(signal, 1e-7)); };
  // A SoundFont may have no sample for a key. If only one side is silent, the figure shows it.
  if (test::peak(ours) <= 1e-7 && test::peak(theirs) <= 1e-7) {
    fmt::print("  silent in both: {}\n", name);
    return;
  }
  const double written = file.song->tracks[0].notes[0].start.count() * rate;
  figures.onsets.note(1e3 * (onset(ours) - written - onset(struck)) / rate, name);
  figures.onsets_by_player.note(1e3 * (onset(ours) - onset(theirs)) / rate, name);
  // From there on, General MIDI's instruments are percussion and noises, with no one pitch.
  if (instrument >= 112) return;
  for (std::size_t index = 0; index < bends.size(); ++index) {
    const auto part = [&](View signal) {
      return signal.subspan(std::llround(file.song->tracks[0].notes[index].start.count() * rate),
                            rate * 8 / 10);
    };
    const double root = 440 * std::exp2((key - 69 + static_cast<double>(bends[index])) / 12);
    double partial = root;
    std::pair<double, double> strongest{0, 0};
    for (const double multiple : {0.5, 1.0, 2.0, 3.0, 4.0}) {
      const auto found = pitch_near(part(theirs), root * multiple);
      if (found.second > strongest.second)
        std::tie(strongest, partial) = std::pair{found, root * multiple};
    }
    (bends[index] > 2 ? figures.wide_pitches : figures.pitches)
        .note(pitch_near(part(ours), partial).first - strongest.first,
              fmt::format("{}, bent {}", name, bends[index]));
  }
}

/// A note that ends before its attack has.
void compare_short_note(Instrument instrument, Worst& worst) {
  const Song song{.tracks = {{.instrument = instrument, .notes = {{Seconds{0.1}, Seconds{0.08}}}}},
                  .length = Seconds{3}};
  const MidiFile file = midi_file("", write_song(song, SongFormat::midi).value().bytes);
  double theirs = 0;
  Synthesizer synthesizer{file};
  for (int count = blocks_in(*file.song); count > 0; --count) {
    for (const auto& ear : synthesizer.render()) theirs += std::pow(test::rms(ear), 2) * block;
  }
  double ours = 0;
  Client client = Client::create(song_client_options()).value();
  render(client, *file.song, [&](float left, float right) { ours += left * left + right * right; });
  worst.note(10 * std::log10(ours / theirs), std::string{instrument_name(instrument)});
}

}  // namespace

void bench_likeness() {
  fmt::print("\nEarshot less FluidSynth\n");
  NoteFigures notes;
  for (Instrument instrument = 0; instrument < first_drum_kit; ++instrument)
    compare_notes(instrument, test_key, notes);
  for (int key = 35; key <= 81; ++key) compare_notes(first_drum_kit, key, notes);
  notes.onsets.print("onset, struck at the file's time", "ms", 2);
  notes.onsets_by_player.print("onset, by FluidSynth's file player", "ms");
  notes.pitches.print("pitch, bent by 0, -1.3 and 1.8", "cents", 5);
  notes.wide_pitches.print("pitch, bent by 4.6", "cents");
  Worst short_notes;
  for (Instrument instrument = 0; instrument < first_drum_kit; ++instrument)
    compare_short_note(instrument, short_notes);
  short_notes.print("loudness, one note of 80 ms", "dB");
  Worst loudness;
  for (const MidiFile& file : openmsx_songs()) compare_loudness(file, loudness);
  loudness.print("loudness, each song's channels", "dB", 3);
}

}  // namespace earshot::bench

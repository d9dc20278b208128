// Players' music: its bytes, a live note's delay, and what a crowd costs a client.

#include <fmt/format.h>

#include <deque>

#include "earshot/server.hpp"
#include "earshot/simulated_link.hpp"
#include "song_peer.hpp"
#include "support/signal.hpp"
#include "support/tone_bank.hpp"

namespace earshot::bench {
namespace {

using namespace std::chrono_literals;

/// A server that ticks 20 times a second, and real clients behind simulated links.
class Hall {
 public:
  struct Guest {
    SimulatedLink down, up;
    std::unique_ptr<Client> client{};
    std::int64_t frames = 0;
    test::Signal left{};
    double seconds = 0;  ///< Of the processor, in its client.
    std::size_t acked_bytes_up = 0;
  };

  Guest& enter(ClientOptions options, Vec3 at = {}, const LinkConditions& link = {}) {
    const std::uint64_t number = guests_.size();
    Guest& guest = guests_.emplace_back(Guest{{link, 2 * number}, {link, 2 * number + 1}});
    options.send = [this, &guest](Delivery delivery, Packet packet) {
      constexpr std::uint8_t acked_channel = 0xec;
      if (packet[0] == acked_channel) guest.acked_bytes_up += packet.size();
      guest.up.send(now, delivery, packet);
    };
    guest.client = std::make_unique<Client>(Client::create(options).value());
    guest.client->set_listener({.at = at});
    require(server.add_player(PlayerId{number}, at));
    return guest;
  }

  void pass(Time duration) {
    for (const Time end = now + duration; now < end; now += 1ms) {
      if (now % 50ms == 0ms) server.update(now);
      for (std::uint64_t number = 0; number < guests_.size(); ++number) {
        Guest& guest = guests_[number];
        guest.up.deliver(now, [&](Packet packet, auto...) {
          require(server.receive(PlayerId{number}, packet, now));
        });
        if (to_time(guest.frames, rate) <= now) play_block(guest);
      }
    }
  }

  Time now{0};
  bool records = true;
  Server server =
      Server::create({.send =
                          [this](PlayerId id, Delivery delivery, Packet packet) {
                            guests_[static_cast<std::size_t>(id)].down.send(now, delivery, packet);
                          },
                      .performances = {.allowed = true}})
          .value();

 private:
  void play_block(Guest& guest) const {
    std::array<float, 2 * std::size_t{block}> samples{};
    const double before = thread_seconds();
    guest.down.deliver(now,
                       [&](Packet packet, auto...) { require(guest.client->receive(packet)); });
    guest.client->update();
    guest.client->render(samples);
    guest.seconds += thread_seconds() - before;
    guest.frames += block;
    for (std::size_t at = 0; at < samples.size() && records; at += 2)
      guest.left.push_back(samples[at]);
  }

  std::deque<Guest> guests_;
};

Hall::Guest& enter_deaf(Hall& hall, Vec3 at = {}) {
  Hall::Guest& guest = hall.enter({.loading = Loading::in_step}, at);
  guest.client->set_preferences({.performances = {.on = false}});
  return guest;
}

void compare_bytes(const std::vector<MidiFile>& songs) {
  std::size_t ours = 0;
  std::size_t theirs = 0;
  std::size_t dropped = 0;
  std::size_t notes = 0;
  double peak = 0;
  for (const MidiFile& file : songs) {
    Hall hall;
    hall.records = false;
    const Hall::Guest& performer = enter_deaf(hall);
    require(performer.client->performer().play(file.song));
    while (performer.client->performer().state() != PerformerState::idle) hall.pass(1s);
    ours += performer.acked_bytes_up;
    const PerformanceCost cost = performance_cost(*file.song).value();
    dropped += cost.over_bytes + cost.over_voices + (cost.coarse_curves ? 1 : 0);
    notes += cost.notes;
    peak = std::max(peak, cost.peak_bytes_per_second);
    const std::vector<MusicianChunk> chunks = musician_chunks(*file.song).value();
    for (const MusicianChunk& chunk : chunks) theirs += encode_musician_chunk(chunk).value().size();
  }
  fmt::print("\nPerforming the 31 songs\n");
  fmt::print("  {} bytes with headers and acknowledgements; Musician's chunks {}: {:.2f}x  {}\n",
             ours, theirs, static_cast<double>(ours) / static_cast<double>(theirs),
             verdict(ours < theirs));
  fmt::print("  {} of {} notes dropped; fullest chunk {:.0f} bytes a second  {}\n", dropped, notes,
             peak, verdict(dropped == 0));
}

void time_live_notes(double loss) {
  constexpr Time latency = 50ms, gap = 731ms;
  const LinkConditions link{.latency = latency, .jitter = 20ms, .loss = loss};
  ClientOptions options;
  options.loading = Loading::in_step;
  options.bank = test::tone_bank(std::make_shared<test::MemoryFiles>());
  Hall hall;
  const Hall::Guest& player = hall.enter(options, {}, link);
  const Hall::Guest& listener = hall.enter(options, {}, link);
  LivePlayer live = player.client->live();
  live.set_instrument(0, test::held_tone);
  hall.pass(3s);

  std::vector<double> added;
  std::vector<double> stumbles;
  double lag = 0;
  for (int count = 0; count < 1000; ++count) {
    const auto pressed = static_cast<std::size_t>(to_frames(hall.now, rate));
    live.note_on(0, 72);
    hall.pass(30ms);
    live.note_off(0, 72);
    hall.pass(gap - 30ms);
    const auto wait_ms = [&](const Hall::Guest& guest) {
      return 1e3 * static_cast<double>(test::onset(test::View{guest.left}.subspan(pressed), 1e-3)) /
             rate;
    };
    added.push_back(wait_ms(listener) - 2 * latency / 1ms);
    const double before = std::exchange(lag, wait_ms(listener) - wait_ms(player));
    if (count > 0) stumbles.push_back(std::abs(lag - before));
  }
  require(std::ranges::min(added) > 0, "a note came before it could have");
  std::ranges::sort(added);
  std::ranges::sort(stumbles);
  fmt::print(
      "  {:>2.0f}% loss: median {:.1f} ms, 99 in 100 {:.1f}, worst {:.1f}; rhythm off by {:.1f} ms "
      "for 99 in 100  {}\n",
      100 * loss, added[added.size() / 2], added[added.size() * 99 / 100], added.back(),
      stumbles[stumbles.size() * 99 / 100], loss == 0 ? verdict(added.back() <= 60) : "");
}

void time_crowd(const std::filesystem::path& font, const std::vector<MidiFile>& songs) {
  constexpr int performers = 50;
  constexpr Time measured = 30s;
  Hall hall;
  hall.records = false;
  Hall::Guest& listener = hall.enter(song_client_options(font));
  std::vector<Hall::Guest*> band;
  for (int index = 0; index < performers; ++index) {
    const auto angle = static_cast<float>(index);
    band.push_back(&enter_deaf(hall, Vec3{std::cos(angle), std::sin(angle), 0} * (3 + angle / 2)));
  }
  double voice_frames = 0;
  NoteStats notes;
  // The first round loads the notes.
  for (int round = 0; round < 2; ++round) {
    for (int index = 0; index < performers; ++index)
      require(band[index]->client->performer().play(songs[index % songs.size()].song,
                                                    Seconds{index < std::ssize(songs) ? 0 : 20}));
    hall.pass(2s);
    const ClientStats before = listener.client->stats();
    listener.seconds = 0;
    for (int step = 0; step < measured / 20ms; ++step, hall.pass(20ms))
      listener.client->set_listener({.at = {std::sin(static_cast<float>(step) / 50), 0, 0}});
    const ClientStats after = listener.client->stats();
    voice_frames =
        static_cast<double>(after.mixer.mixed_voice_frames - before.mixer.mixed_voice_frames);
    notes = {.played = after.notes.played - before.notes.played,
             .too_late = after.notes.too_late - before.notes.too_late,
             .over_cap = after.notes.over_cap - before.notes.over_cap,
             .cache_bytes = after.notes.cache_bytes};
    hall.pass(4s);
  }
  const double share = listener.seconds / Seconds{measured}.count();
  fmt::print("\n{} performers in earshot of a walking listener, on {}\n", performers,
             font.stem().string());
  fmt::print(
      "  {:.1f}% of one core; {} notes, {} late, {} over a cap, {:.0f} voices, {} MB of notes  "
      "{}\n",
      100 * share, notes.played, notes.too_late, notes.over_cap,
      voice_frames / static_cast<double>(to_frames(measured, rate)), notes.cache_bytes >> 20,
      verdict(share < 0.1 && notes.too_late + notes.over_cap == 0));
}

}  // namespace

void bench_performances() {
  const std::vector<MidiFile> songs = openmsx_songs();
  compare_bytes(songs);
  fmt::print("\nA live note: from the key to the listener's ear, less the two links' latency\n");
  for (const double loss : {0.0, 0.1}) time_live_notes(loss);
  for (const auto& font : soundfonts) time_crowd(font, songs);
}

}  // namespace earshot::bench

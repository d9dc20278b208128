// What a soak checks.

#include <gmock/gmock.h>

#include "support/soak/soak.hpp"
#include "support/soak/tones.hpp"

namespace earshot::test {
namespace {

using namespace tones;

/// Through a Hann window: loops run a little fast or slow to follow the clock, and would otherwise
/// leak into their neighbours' frequencies.
double gain_of(Signal heard, double hertz, int rate) {
  for (std::size_t at = 0; at < heard.size(); ++at)
    heard[at] *= static_cast<float>(
        1 - std::cos(tau * static_cast<double>(at) / static_cast<double>(heard.size())));
  return fit_tone(heard, hertz, rate).level / level;
}

}  // namespace

/// Every client is in the server's bar, less its delay, and hears no other score.
void Soak::expect_score() {
  const std::optional<Beat> served = server_->scores().beat();
  const auto time_of = [](const Beat& beat) {
    return (beat.bar * beat.beats_per_bar + beat.beat) * beat.length + beat.since;
  };
  for (const Seat& seat : seats_) {
    if (!seat.is_connected) continue;
    SCOPED_TRACE(fmt::format("player {}", static_cast<std::uint64_t>(seat.id)));
    const std::optional<Beat> heard = seat.client->scores().beat();
    ASSERT_EQ(heard.value_or(Beat{}).score, served.value_or(Beat{}).score);
    for (const auto& [name, hertz] : scores) {
      if (gain_of(seat.heard, hertz, rate) < 0.5) continue;
      EXPECT_EQ(name, served.value_or(Beat{}).score);
      ++counts["scores heard"];
    }
    if (!heard || !served) continue;
    // The server's beat is as of its last update.
    const Time behind = now_ - tick - seat.client->heard_time().value_or(Time{0});
    EXPECT_NEAR(Seconds{time_of(*served) - time_of(*heard)}.count(), Seconds{behind}.count(), 0.02);
  }
  server_->scores().stop({SyncPoint::now});
}

/// One player talks on a channel, and just those whom the server names must hear them.
void Soak::expect_radio() {
  Seat& talker = someone();
  Speech speech = server_->speech();
  speech.set_muted(talker.id, false);
  EXPECT_TRUE(speech.tune(talker.id, "red"));
  talker.client->chat().set_radio("red");
  talker.talks_until = now_ + 6s;
  pass(5s);
  for (const Seat& seat : seats_) {
    if (!seat.is_connected || &seat == &talker) continue;
    const bool is_sent = speech.verdict(talker.id, seat.id) == SpeechVerdict::sent;
    const std::vector<Talker> heard = seat.client->chat().talkers();
    ASSERT_EQ(heard.size(), is_sent ? 1 : 0);
    if (!is_sent || heard[0].is_near) continue;
    EXPECT_GT(gain_of(seat.heard, talk_hertz, rate), 1);
    ++counts["radios heard"];
  }
}

void Soak::expect_loops(const Seat& seat) {
  for (int number = 0; number < loop_count; ++number) {
    const std::optional<Reach> reach = server_->reach_of(loops_[number].id);
    const float distance = reach ? length(reach->at - seat.at) : INFINITY;
    const double gain = gain_of(seat.heard, loop_hertz(number), rate);
    SCOPED_TRACE(fmt::format("loop {} at {} m", number, distance));
    if (distance > loop_range) {
      EXPECT_LT(gain, 0.05);
    } else if (distance < 0.75F * loop_range) {
      // Both ears together are from 1 to 1.41 times the level, by the pan.
      EXPECT_NEAR(gain * std::max(distance / loop_min_distance, 1.0F), 1.2, 0.3);
      ++counts["loops heard"];
    }
  }
}

void Soak::expect_musicians(const Seat& seat) {
  const auto facts = [](const std::vector<Musician>& musicians) {
    std::vector<std::tuple<PlayerId, BandId, bool, bool>> all;
    all.reserve(musicians.size());
    for (const Musician& each : musicians)
      all.emplace_back(each.player, each.band, each.ready.has_value(), each.playing.has_value());
    return all;
  };
  EXPECT_EQ(facts(seat.client->musicians().list()), facts(server_->performances().musicians()));
}

void Soak::expect_music() {
  // A client is behind its server, and the server behind its client's reports.
  constexpr Time slack = 2s;
  std::map<PlayerId, std::set<std::string>> said;
  std::map<PlayerId, std::string> heard;
  for (Time waited{0}; waited <= 2 * slack; waited += 250ms, pass(250ms)) {
    for (const Seat& seat : seats_) {
      const auto status = server_->soundtrack().status(seat.id);
      said[seat.id].insert(status && !status->stopped ? status->track : "");
      for (int track = 0; track < track_count && waited == slack; ++track) {
        if (gain_of(seat.heard, track_hertz(track), rate) > 0.5) heard[seat.id] = track_name(track);
      }
    }
  }
  for (const Seat& seat : seats_) {
    if (!seat.is_connected) continue;
    EXPECT_THAT(said[seat.id], testing::Contains(heard[seat.id]))
        << "player " << static_cast<std::uint64_t>(seat.id);
    counts["tracks heard"] += heard[seat.id].empty() ? 0 : 1;
  }
}

void Soak::expect_agreement() {
  SCOPED_TRACE(fmt::format("after {} s", now_ / 1s));
  pass(45s);  // The tune ends meanwhile.
  for (const Seat& seat : seats_) {
    if (!seat.is_connected) continue;
    SCOPED_TRACE(fmt::format("player {}", static_cast<std::uint64_t>(seat.id)));
    expect_loops(seat);
    expect_musicians(seat);
    EXPECT_EQ(seat.open_notes, 0);
  }
  // The server learns of a new track from a reliable report, which losses can hold up for longer
  // than a track lasts. So the links lose nothing while the two are compared.
  for (Seat& seat : seats_) {
    for (SimulatedLink* link : {&seat.down, &seat.up}) link->set_conditions({seat.link.latency});
  }
  pass(45s);
  expect_score();
  pass(10s);
  expect_music();
  expect_radio();
  for (Seat& seat : seats_) {
    for (SimulatedLink* link : {&seat.down, &seat.up}) link->set_conditions(seat.link);
  }
}

void Soak::expect_silence() {
  SCOPED_TRACE(fmt::format("after {} s", now_ / 1s));
  for (Loop& loop : loops_) end(loop);
  for (const Seat& seat : seats_) {
    seat.client->performer().stop();
    seat.client->stop(seat.hum);
  }
  server_->scores().stop({SyncPoint::now});
  server_->soundtrack().stop();
  const auto is_busy = [](const Seat& seat) {
    const ClientStats stats = seat.client->stats();
    return stats.mixer.mixed_voices + stats.mixer.virtual_voices > 0 || stats.open_streams > 0 ||
           seat.open_notes != 0 || peak(seat.heard) > 0;
  };
  for (int seconds = 0; seconds < 60 && std::ranges::any_of(seats_, is_busy); ++seconds) pass(1s);
  EXPECT_EQ(std::ranges::count_if(seats_, is_busy), 0);
  server_->soundtrack().resume();
}

}  // namespace earshot::test

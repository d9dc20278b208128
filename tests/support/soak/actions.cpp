// What a soak does at random.

#include <gtest/gtest.h>

#include "support/soak/soak.hpp"
#include "support/soak/tones.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using namespace tones;

std::shared_ptr<const Song> tune() {
  std::vector<Note> notes{note(0, 25, 60)};
  for (int beat = 0; beat < 50; ++beat) notes.push_back(note(0.5 * beat, 0.3, 61 + beat % 3));
  return std::make_shared<Song>(song_of(std::move(notes), 19));
}

}  // namespace

bool Soak::each(Time period, const char* what) {
  const bool is_due = below(static_cast<int>(period / tick)) == 0;
  if (is_due) ++counts[what];
  return is_due;
}

void Soak::stir_world() {
  if (Seat& seat = someone(); seat.is_connected && each(15s, "drops")) disconnect(seat);
  if (Seat& seat = someone(); !seat.is_connected && each(1s, "joins")) connect(seat);
  if (each(1s, "walks")) {
    Seat& seat = someone();
    server_->place_player(seat.id, seat.at = somewhere());
    seat.client->set_listener({.at = seat.at});
  }
  if (each(40s, "saves")) {
    save_ = server_->save(now_);
    saved_loops_ = loops_;
  }
  if (!save_.empty() && each(70s, "loads")) {
    EXPECT_TRUE(server_->restore(save_, now_));
    loops_ = saved_loops_;
  }
  if (each(90s, "pauses")) server_->set_paused(true);
  if (below(40) == 0) server_->set_paused(false);
}

void Soak::stir_effects() {
  if (each(250ms, "one-shots")) {
    EXPECT_TRUE(server_->play(below(2) == 0 ? "shot0" : "shot1", {.at = somewhere(), .range = 60}));
  }
  const int number = below(loop_count);
  Loop& loop = loops_[number];
  if (loop.on && each(1s, "glides")) server_->glide_entity(*loop.on, somewhere(), below(5) * 1s);
  if (each(1s, "swells")) {  // Each ends where it began, so that the loop can still be recognised.
    server_->set_volume(loop.id, 0.2F);
    server_->set_volume(loop.id, 1, below(5) * 1s);
    server_->set_pitch(loop.id, 0.5F);
    server_->set_pitch(loop.id, 1, below(5) * 1s);
  }
  if (const Seat& seat = someone(); seat.is_connected && each(2s, "snapshots")) {
    EXPECT_TRUE(server_->set_snapshot(seat.id, "stunned", 1, 0s));
    EXPECT_TRUE(server_->set_snapshot(seat.id, "stunned", 0, below(5) * 1s));
  }
  if (!each(1s, "loops")) return;
  end(loop);
  if (below(4) == 0) return;
  SoundOptions options{.loop = true, .min_distance = loop_min_distance, .range = loop_range};
  if (below(2) == 0) {
    options.on = loop.on = EntityId{++last_id_};
    server_->place_entity(*loop.on, somewhere());
  } else {
    options.at = somewhere();
  }
  loop.id = server_->play(fmt::format("loop{}", number), options).value();
}

void Soak::stir_music() {
  if (!each(2s, "music commands")) return;
  Soundtrack music = server_->soundtrack();
  const Audience to = below(8) == 0 ? Audience::everyone() : Audience::only(someone().id);
  const Playlist tracks{track_name(below(track_count)), track_name(below(track_count))};
  const int command = below(8);
  Result<void> done;
  if (command < 2) done = music.set_background(tracks, {.to = to});
  if (command == 2) done = music.play(tracks, {.to = to});
  if (command == 3) done = music.play_theme(tracks, {.to = to});
  if (command == 4) music.stop(below(2) == 0, to);
  if (command == 5) music.seek(below(8) * 1s, to);
  if (command > 5) music.resume(to);
  EXPECT_TRUE(done);
}

void Soak::stir_performers() {
  static const std::shared_ptr<const Song> song = tune();
  const Seat& seat = someone();
  if (!seat.is_connected) return;
  Performer performer = seat.client->performer();
  Result<void> done;
  if (each(10s, "solos")) done = performer.play(song);
  if (each(4s, "members ready")) done = performer.get_ready(song);
  if (each(6s, "band starts")) performer.start_band();
  if (each(4s, "performers stopped")) performer.stop();
  if (each(1s, "live notes")) seat.client->live().note_on(0, 60 + below(4));
  if (below(3) == 0) seat.client->live().release_all();
  EXPECT_TRUE(done);
}

void Soak::stir_talkers() {
  Seat& seat = someone();
  Chat chat = seat.client->chat();
  Speech speech = server_->speech();
  const std::string channel = below(2) == 0 ? "red" : "blue";
  if (each(2s, "remarks")) {
    seat.talks_until = now_ + below(30) * tick;
    chat.set_effort(static_cast<Effort>(below(3)));
    chat.set_radio(below(2) == 0 ? channel : "");
  }
  if (each(2s, "tunings")) {
    EXPECT_TRUE(speech.tune(seat.id, channel));
  }
  if (each(3s, "untunings")) speech.untune(seat.id, channel);
  if (each(5s, "moderations")) speech.set_muted(seat.id, below(4) == 0);
  if (each(5s, "mutes")) chat.set_muted(someone().id, below(4) == 0);
}

void Soak::stir_scores() {
  Scores served = server_->scores();
  const auto on = static_cast<SyncPoint>(below(4));
  const Seat* const one = below(2) == 0 ? nullptr : &someone();
  const auto to = [one] { return one != nullptr ? Audience::only(one->id) : Audience::everyone(); };
  Result<void> done;
  if (each(15s, "score changes")) done = served.play(scores[below(2)].first, {on, below(3) * 1s});
  if (each(60s, "score stops")) served.stop({on});
  if (each(3s, "layers")) done = served.set_layer("lead", below(2), {to(), below(3) * 1s, on});
  if (each(5s, "stingers")) done = served.play_stinger("shot1", {to(), on});
  EXPECT_TRUE(done);
}

void Soak::stir_local_sounds() {
  Seat& seat = someone();
  Client& client = *seat.client;
  if (each(500ms, "local sounds")) {
    EXPECT_TRUE(client.play("step", {.at = seat.at}));
  }
  if (seat.is_connected && each(500ms, "predictions")) {
    const PredictionKey key{++last_key_};
    EXPECT_TRUE(client.predict(key, "step", {.at = seat.at}));
    EXPECT_TRUE(server_->play("step", {.at = seat.at, .predicted = {{seat.id, key}}}));
  }
  if (each(1s, "local loops")) {
    client.stop(seat.hum, below(2) * 1s);
    seat.hum = client.play("hum", {.at = somewhere(), .loop = true}).value();
  }
  if (!each(500ms, "local changes")) return;
  client.set_pitch(seat.hum, below(2) == 0 ? 0.1F : 2, below(2) * 1s);
  client.set_paused(seat.hum, below(4) == 0);
  if (below(2) == 0) client.seek(seat.hum, below(3) * 1s);
}

void Soak::stir_files() {
  if (each(30s, "edits")) files_->add("sounds.toml", definitions_with(1 + below(9)));
  const std::string name = below(2) == 0 ? "" : fmt::format("loop{}", below(loop_count));
  if (each(20s, "server reloads")) {
    EXPECT_TRUE(server_->reload(name));
  }
  if (each(2s, "client reloads")) {
    EXPECT_TRUE(someone().client->reload(name));
  }
}

void Soak::stir_links() {
  Seat& seat = someone();
  if (each(3s, "stalls")) seat.stalled_until = now_ + below(100) * tick;
  LinkConditions trouble = seat.link;
  if (each(4s, "spikes")) trouble.latency += 1s;
  if (each(6s, "narrow links")) trouble.bytes_per_second = 1500 + below(6000);
  if (trouble.latency == seat.link.latency && trouble.bytes_per_second == 0) return;
  seat.troubled_until = now_ + (trouble.bytes_per_second > 0 ? 40s : 3s);
  for (SimulatedLink* link : {&seat.down, &seat.up}) link->set_conditions(trouble);
}

void Soak::play_for(Time duration) {
  for (const Time end = now_ + duration; now_ < end; pass(tick)) {
    stir_world();
    stir_effects();
    stir_music();
    stir_performers();
    stir_talkers();
    stir_scores();
    stir_local_sounds();
    stir_files();
    stir_links();
  }
  server_->set_paused(false);
  for (Seat& seat : seats_) {
    seat.client->live().release_all();
    seat.troubled_until = now_;
  }
}

}  // namespace earshot::test

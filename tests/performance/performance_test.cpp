// Songs that players perform, alone and in bands.

#include "support/concert.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

const LinkConditions bad_link{.latency = 120ms, .jitter = 30ms, .loss = 0.2, .duplication = 0.1};

/// Short notes, half a second apart.
Song pips(int count, int key = 72) {
  std::vector<Note> notes;
  for (int index = 0; index < count; ++index) notes.push_back(note(0.5 * index, 0.1, key));
  return song_of(notes, plucked_tone);
}

/// How far from `due` a note begins, in milliseconds.
double lateness_ms(const Player& player, Time due) {
  return static_cast<double>(onset(player.left(due - 100ms, due + 100ms), 1e-3) - 4800) / 48;
}

TEST(Performance, ThePerformerHearsWhatTheAudienceHears) {
  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter({0, 2, 0}, {.latency = 80ms});
  game.wait(2s);
  ASSERT_TRUE(ann.client->performer().play(shared(pips(20))));
  EXPECT_EQ(ann.client->performer().state(), PerformerState::starting);
  game.wait(2s);
  EXPECT_EQ(ann.client->performer().state(), PerformerState::playing);
  const Time start = game.start_of(ann);
  EXPECT_LT(start, 2700ms);
  game.wait(10s);
  EXPECT_EQ(ann.client->performer().state(), PerformerState::idle);
  for (Player* player : {&ann, &bob}) player->realign();
  EXPECT_NEAR(lateness_ms(bob, start + 9500ms), 0, 0.2);
  EXPECT_LT(
      largest_difference(ann.left(start + 5s, start + 10s), bob.left(start + 5s, start + 10s)),
      1e-3);
  EXPECT_EQ(game.notes_begun(bob), 20);
  EXPECT_EQ(game.heard[bob.id].front().first.performer, ann.id);
}

TEST(Performance, IsPlacedAndFadesWithDistanceAndFartherPlayersGetOnlyPresence) {
  Concert game;
  Player& ann = game.enter();
  Player& ahead = game.enter({0, 10, 0});
  Player& to_the_left = game.enter({-4, 0, 0});
  Player& loading = game.enter({0, 60, 0});
  Player& far = game.enter({0, 130, 0});
  Player& elsewhere = game.enter();
  game.host().set_instance(elsewhere.id, InstanceId{2});
  ASSERT_TRUE(ann.client->performer().play(drone(69)));
  game.wait(2s);
  EXPECT_THAT(game.level(ann, 69), is_near_level());
  EXPECT_THAT(game.level(ahead, 69), is_near_level(0.5));
  EXPECT_THAT(game.level(to_the_left, 69), is_silent());
  EXPECT_NEAR(rms(to_the_left.right(1500ms, 1800ms)), near_level, 0.002);
  EXPECT_THAT(game.level(loading, 69), is_silent());
  EXPECT_GT(loading.client->stats().notes.cache_bytes, 0);
  for (const Player* player : {&far, &elsewhere}) {
    EXPECT_EQ(player->client->stats().notes.cache_bytes, 0);
    EXPECT_TRUE(player->client->musicians().find(ann.id).value().playing);
  }
}

TEST(Performance, CarriesVelocityVolumeAndBendsAcrossChunks) {
  Controls controls;
  controls.bend.set(Seconds{5}, 2);
  controls.expression.set(Seconds{9}, 0.5F);
  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter();
  ASSERT_TRUE(
      ann.client->performer().play(shared(song_of({note(0, 12, 69, 50)}, held_tone, controls))));
  game.wait(4s);
  EXPECT_THAT(game.level(bob, 69), is_near_level(0.25));
  game.wait(4s);
  EXPECT_THAT(game.level(bob, 71), is_near_level(0.25));
  game.wait(3s);
  EXPECT_THAT(game.level(bob, 71), is_near_level(0.0625));
}

TEST(Performance, IsHeardOnceByWhicheverHalfOfASplitScreenIsNear) {
  Concert game;
  Player& ann = game.enter();
  Player& second_is_near = game.enter({500, 0, 0});
  Player& both_are_near = game.enter();
  game.server->set_player_places(second_is_near.id, std::array{Vec3{500, 0, 0}, Vec3{}});
  second_is_near.client->set_listeners(std::array{Listener{.at = {500, 0, 0}}, Listener{}});
  game.server->set_player_places(both_are_near.id, std::array{Vec3{}, Vec3{0, 1, 0}});
  ASSERT_TRUE(ann.client->performer().play(drone(69)));
  game.wait(2s);
  EXPECT_THAT(game.level(second_is_near, 69), is_near_level());
  EXPECT_THAT(game.level(both_are_near, 69), is_near_level());
}

TEST(Performance, ComingIntoRangePicksUpAHeldNoteAndLeavingFadesIt) {
  Concert game;
  Player& ann = game.enter();
  Player& bob = game.enter({500, 0, 0}, bad_link);
  Song song = *drone(69);
  song.tracks.push_back({.instrument = plucked_tone, .notes = {note(18.5, 5, 76)}});
  ASSERT_TRUE(ann.client->performer().play(shared(song)));
  game.wait(20s);
  game.put(bob, {0, 1, 0});
  game.wait(1500ms);
  EXPECT_THAT(game.level(bob, 69), is_near_level());
  EXPECT_EQ(game.notes_begun(bob), 1) << "a plucked note was started late";
  game.put(bob, {500, 0, 0});
  game.wait(2s);
  EXPECT_THAT(game.level(bob, 69), is_silent());
  EXPECT_EQ(bob.client->stats().mixer.virtual_voices, 0);
  EXPECT_LT(sharpest_bend(bob.left_by_the_clock(20s, 23s)), 5e-4);
}

TEST(Performance, FollowsAWalkingPerformerAndIsMuffledByWalls) {
  bool wall = false;
  Concert game{{.performances = {.allowed = true}, .hearing = [&](PlayerId, Vec3, Vec3) {
                  return wall ? Hearing{.cutoff = 100} : Hearing{};
                }}};
  Player& ann = game.enter();
  Player& bob = game.enter();
  ASSERT_TRUE(ann.client->performer().play(drone(81)));
  for (int step = 1; step <= 40; ++step, game.wait(50ms))
    game.put(ann, {0, static_cast<float>(step) / 2, 0});
  game.wait(1s);
  EXPECT_THAT(game.level(bob, 81), is_near_level(0.25));
  wall = true;
  game.wait(1s);
  EXPECT_LT(game.level(bob, 81), near_level / 20);
  EXPECT_THAT(game.level(ann, 81), is_near_level());
}

TEST(Performance, AnOutageCostsItsOwnNotesAndShiftsNoLaterOnes) {
  Concert game;
  Player& ann = game.enter({}, bad_link);
  Player& bob = game.enter({}, {.latency = 50ms, .loss = 0.2});
  game.wait(3s);
  ASSERT_TRUE(ann.client->performer().play(shared(pips(60))));
  game.wait(4s);
  const Time start = game.start_of(ann);
  ann.up.set_conditions({.loss = 1});
  game.wait(12s);
  ann.up.set_conditions(bad_link);
  game.wait(17s);
  bob.realign();
  for (Time due = start + 22s; due < start + 30s; due += 500ms)
    EXPECT_NEAR(lateness_ms(bob, due), 0, 0.2);
  EXPECT_THAT(game.notes_begun(bob), testing::AllOf(testing::Gt(35), testing::Lt(55)));
}

TEST(Performance, AfterAStallOrASpikeASongComesBackInTimeAndLosesNoNote) {
  for (const bool stalls : {true, false}) {
    Concert game;
    Player& ann = game.enter();
    Player& bob = game.enter({}, {.latency = 40ms});
    game.wait(2s);
    ASSERT_TRUE(ann.client->performer().play(shared(pips(140))));
    game.wait(4s);
    const Time start = game.start_of(ann);
    const Time delay = bob.client->delay();
    if (stalls) {
      bob.stall_audio(300ms);
    } else {
      bob.set_link({.latency = 340ms});
      game.wait(1500ms);
      bob.set_link({.latency = 40ms});
    }
    game.wait(start + 72s - game.now());
    const auto lateness = [&](int pip) {
      const Time due = start + pip * 500ms + delay;
      return static_cast<double>(onset(bob.left_by_the_clock(due - 25ms, due + 400ms), 1e-3)) / 48 -
             25;
    };
    EXPECT_EQ(lateness(24) > 150, stalls);  // Notes are sent ahead, so a spike hardly moves them.
    EXPECT_NEAR(lateness(139), 0, 20) << stalls;
    EXPECT_EQ(game.notes_begun(bob), 140);
    // The tempo stays within 2% of the song's.
    for (int pip = 24; pip < 139; ++pip) EXPECT_NEAR(lateness(pip + 1), lateness(pip), 10) << pip;
  }
}

TEST(Performance, NoNoteOutlastsAStopOrAnyonesLeaving) {
  const std::vector<std::function<void(Concert&, Player&, Player&)>> endings{
      [](Concert&, Player& ann, Player&) { ann.client->performer().stop(); },
      [](Concert& game, Player& ann, Player&) { game.host().stop(ann.id); },
      [](Concert& game, Player& ann, Player&) { game.host().set_allowed(ann.id, false); },
      [](Concert& game, Player& ann, Player&) { game.reconnect(ann); },
      [](Concert& game, Player&, Player& bob) { game.host().set_instance(bob.id, InstanceId{1}); },
      [](Concert& game, Player&, Player& bob) { game.reconnect(bob, {900, 0, 0}); },
      [](Concert&, Player& ann, Player& bob) { bob.client->musicians().set_muted(ann.id, true); }};
  for (const auto& ending : endings) {
    Concert game;
    Player& ann = game.enter({}, bad_link);
    Player& bob = game.enter({}, bad_link);
    ASSERT_TRUE(ann.client->performer().play(drone(69)));
    game.wait(4s);
    ASSERT_THAT(game.level(bob, 69), is_near_level());
    ending(game, ann, bob);
    game.wait(2s);
    EXPECT_THAT(game.level(bob, 69), is_silent()) << &ending - endings.data();
    EXPECT_EQ(game.heard[bob.id].size(), 2);
  }
}

TEST(Performance, AMutedPerformerLoadsNothingAndComesBackInMidNote) {
  Concert game;
  Player& ann = game.enter();
  Player& cat = game.enter();
  Player& bob = game.enter();
  bob.client->musicians().set_muted(ann.id, true);
  ASSERT_TRUE(ann.client->performer().play(drone(69)));
  game.wait(2s);
  EXPECT_EQ(bob.client->stats().notes.cache_bytes, 0);
  ASSERT_TRUE(cat.client->performer().play(drone(81)));
  game.wait(8s);
  EXPECT_THAT(game.level(bob, 69), is_silent());
  EXPECT_THAT(game.level(bob, 81), is_near_level());
  bob.client->musicians().set_muted(ann.id, false);
  game.wait(300ms);
  EXPECT_THAT(game.level(bob, 69), is_near_level());
  EXPECT_NEAR(bob.client->musicians().level(ann.id), near_level / std::numbers::sqrt2, 0.002);
}

TEST(Performance, NobodyPerformsUntilTheHostAllowsIt) {
  Concert game{ServerOptions{}};
  Player& ann = game.enter();
  Player& bob = game.enter();
  game.wait(1s);
  ann.client->live().set_instrument(0, held_tone);
  ann.client->live().note_on(0, 81);
  ASSERT_TRUE(ann.client->performer().play(drone(69)));
  game.wait(2s);
  EXPECT_EQ(peak(bob.left(1s, 2500ms)), 0);
  EXPECT_EQ(ann.problems.at(0).code, Errc::not_allowed);
  EXPECT_EQ(bob.client->musicians().count(), 0);
  game.host().set_allowed(ann.id, true);
  ASSERT_TRUE(ann.client->performer().play(drone(69), Seconds{30}));
  game.wait(2s);
  EXPECT_THAT(game.level(bob, 69), is_near_level());
  EXPECT_NEAR(ann.client->performer().position().value().count(), 31.4, 0.2);
}

TEST(Performance, AListenerGetsOnlyTheNearestAndEffectsKeepTheirVoices) {
  Concert game{{.performances = {.allowed = true, .nearest = 2}}};
  game.files->add("hum.wav", float_wav(sine(200, 1, 48'000, 0.1)));
  Player& bob =
      game.join({.client = {.rules = {.voices = 1}, .loading = Loading::in_step, .bank = tones()}});
  for (const int step : {2, 1, 0}) {
    Player& player = game.enter({0, 1.0F + static_cast<float>(step), 0});
    ASSERT_TRUE(player.client->performer().play(drone(60 + 12 * step)));
  }
  game.wait(2s);
  game.play("hum.wav", {.loop = true});
  game.wait(1s);
  EXPECT_GT(game.level(bob, 60), near_level / 2);
  EXPECT_GT(game.level(bob, 72), near_level / 2);
  EXPECT_THAT(game.level(bob, 84), is_silent());
  EXPECT_NEAR(fit_tone(bob.left(2400ms, 2900ms), 200).level, 0.1, 0.005);
}

TEST(Performance, OpeningNotesSurviveLossOnSlowLinks) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    Concert game;
    game.seed = seed;
    Player& ann = game.enter({}, {.latency = 250ms, .jitter = 20ms, .loss = 0.1});
    Player& bob = game.enter({}, {.latency = 120ms, .jitter = 20ms, .loss = 0.1});
    game.wait(3s);
    ASSERT_TRUE(ann.client->performer().play(shared(pips(3))));
    game.wait(6s);
    EXPECT_EQ(game.notes_begun(bob), 3) << seed;
  }
}

TEST(Performance, NeitherEndlessNotesNorAFullCacheKeepANearPerformerFromBeingHeard) {
  Concert game{{.performances = {.allowed = true, .budget = {.voices = 256}}}};
  Player& hog = game.enter({0, 70, 0});
  Player& ann = game.enter();
  ClientOptions options{.loading = Loading::in_step, .bank = tones()};
  options.note_cache_bytes = 1 << 20;
  const Player& bob = game.join({.client = options});
  std::vector<Note> endless;
  endless.reserve(110);
  for (int count = 0; count < 110; ++count)
    endless.push_back(note(4 * count, 3600, 60 + count % 20));
  ASSERT_TRUE(hog.client->performer().play(shared(song_of(endless, held_tone))));
  game.wait(440s);
  LivePlayer live = ann.client->live();
  live.set_instrument(0, held_tone);
  for (int count = 0; count < 300; ++count, game.wait(100ms)) live.note_on(0, 83);
  live.note_on(0, 84);
  live.note_off(0, 83);
  game.wait(1s);
  EXPECT_THAT(game.level(bob, 84), is_near_level());
}

TEST(Performance, BadRulesAreRefused) {
  for (const PerformanceRules& rules :
       std::vector<PerformanceRules>{{.budget = {.bytes_per_second = 1}},
                                     {.loading_range = 10},
                                     {.range = NAN},
                                     {.nearest = 0},
                                     {.start_delay = 1h}})
    EXPECT_FALSE(Server::create({.send = [](auto...) {}, .performances = rules}));
}

class Band : public testing::Test {
 protected:
  Band() {
    for (const Time latency : {20ms, 120ms, 250ms}) {
      members.push_back(&game.enter({}, {.latency = latency, .loss = 0.1}));
      game.host().set_band(members.back()->id, BandId{7});
    }
    game.wait(3s);
  }

  /// Track n holds a drone. It also has a pip every 1.5 s, in turn with the others.
  void get_ready(std::size_t member) {
    Song song;
    for (int track = 0; track < 3; ++track) {
      song.tracks.push_back({.instrument = held_tone, .notes = {note(12, 30, 60 + 12 * track)}});
      for (int turn = 7; turn >= 0; --turn)
        song.tracks[track].notes.insert(song.tracks[track].notes.begin(),
                                        note(1.5 * turn + 0.5 * track, 0.1, 79));
    }
    song.tracks[member].settings.solo = true;
    ASSERT_TRUE(members[member]->client->performer().get_ready(shared(song)));
  }
  void start_all() {
    for (std::size_t member = 0; member < members.size(); ++member) get_ready(member);
    game.wait(2s);
    members[2]->client->performer().start_band();
  }

  Concert game;
  std::vector<Player*> members;
};

TEST_F(Band, StartsOnOneTimeAndALatecomerHearsItInStepWithItsHeldNotes) {
  Player& dan = game.enter({300, 0, 0}, {.latency = 60ms, .loss = 0.1});
  start_all();
  game.wait(6s);
  const Time start = game.start_of(*members[0]);
  game.put(dan, {});
  game.wait(12s);
  dan.realign();
  for (Time due = start + 7s; due < start + 12s; due += 500ms)
    EXPECT_NEAR(lateness_ms(dan, due), 0, 0.2);
  Player& eve = game.enter({}, {.latency = 60ms, .loss = 0.1});
  game.wait(1500ms);
  for (const int key : {60, 72, 84}) EXPECT_THAT(game.level(eve, key), is_near_level());
}

TEST_F(Band, AMemberDropsOutAndComesBackIn) {
  start_all();
  game.wait(16s);
  const Time start = game.start_of(*members[0]);
  members[1]->client->performer().stop_band();  // Only whoever started it can stop the others.
  game.wait(2s);
  EXPECT_THAT(game.level(*members[0], 72), is_silent());
  EXPECT_THAT(game.level(*members[0], 84), is_near_level());
  get_ready(1);
  members[1]->client->performer().start_band();
  game.wait(4s);
  EXPECT_THAT(game.level(*members[0], 72), is_near_level());
  EXPECT_NEAR(members[1]->client->performer().position().value().count(),
              Seconds{members[1]->client->heard_time().value() - start}.count(), 1e-3);
  members[2]->client->performer().stop_band();
  game.wait(3s);
  for (const Player* member : members)
    EXPECT_EQ(member->client->performer().state(), PerformerState::idle);
  EXPECT_THAT(game.level(*members[0], 60), is_silent());
}

TEST_F(Band, StartsOnlyItsOwnMembersWhoAreReadyOnThatSong) {
  get_ready(0);
  ASSERT_TRUE(members[1]->client->performer().get_ready(drone(69)));
  game.host().set_band(members[2]->id, {});
  get_ready(2);
  game.wait(2s);
  EXPECT_EQ(members[0]->client->musicians().find(members[1]->id).value().ready,
            musician_checksum(*drone(69)).value());
  members[0]->client->performer().start_band();
  game.wait(3s);
  EXPECT_EQ(members[0]->client->performer().state(), PerformerState::playing);
  EXPECT_EQ(members[1]->client->performer().state(), PerformerState::ready);
  EXPECT_EQ(members[2]->client->performer().state(), PerformerState::ready);
}

TEST(Registry, ListsMusiciansWithTheirVersionsAndWhatTheyPlayWhere) {
  Concert game{{.space = {.units_per_metre = 10}, .performances = {.allowed = true}}};
  Player& ann = game.enter({5000, 0, 0});
  Player& bob = game.enter();
  ASSERT_TRUE(bob.client->musicians().say_hello({"2.0\x1b", 2}));
  EXPECT_THAT(bob.client->musicians().say_hello({std::string(33, 'v')}).error().message,
              HasSubstr("32"));
  Song song = *drone(69);
  song.title = "\x07" + std::string(58, 'a') + "é";
  ASSERT_TRUE(ann.client->performer().play(shared(song)));
  game.wait(1s);
  game.put(ann, {7000, 0, 0});
  game.wait(3s);
  Player& cat = game.join({.client = {.space = {.units_per_metre = 10}}});
  game.wait(1s);

  const std::vector<Musician> list = cat.client->musicians().list();
  ASSERT_EQ(list.size(), 2);
  EXPECT_EQ(list, game.host().musicians());
  EXPECT_EQ(list[0].playing.value().title, "\\x07" + std::string(58, 'a'));
  EXPECT_NEAR(list[0].playing.value().at.x, 7000, 1);
  EXPECT_EQ(list[0].playing.value().length, 60s);
  EXPECT_EQ(list[1].version.text, "2.0\\x1b");
  EXPECT_EQ(compatibility(list[0].version, list[1].version), Compatibility::incompatible);
  EXPECT_EQ(compatibility(list[1].version, list[0].version), Compatibility::outdated);

  game.reconnect(ann);
  game.server->remove_player(bob.id);
  game.wait(1s);
  EXPECT_EQ(cat.client->musicians().list(), std::vector<Musician>{{ann.id}});
}

TEST(Registry, WithPresenceOffAPlayerKnowsOnlyTheBandTheNearAndVersionsAskedFor) {
  Concert game{{.performances = {.allowed = true, .presence = false}}};
  Player& ann = game.enter();
  Player& near = game.enter();
  Player& mate = game.enter({900, 0, 0});
  Player& stranger = game.enter({900, 0, 0});
  for (const Player* member : {&ann, &mate}) game.host().set_band(member->id, BandId{1});
  Song song = *drone(69);
  song.title = "a secret";
  ASSERT_TRUE(ann.client->musicians().say_hello({"1.5"}));
  ASSERT_TRUE(ann.client->performer().play(shared(song)));
  game.wait(2s);
  for (const Player* player : {&near, &mate})
    EXPECT_EQ(player->client->musicians().find(ann.id).value().playing.value().title, "a secret");
  EXPECT_EQ(near.client->musicians().find(ann.id).value().version.text, "1.5");
  EXPECT_EQ(stranger.client->musicians().count(), 0);
  stranger.client->musicians().query(ann.id);
  game.host().set_band(mate.id, {});
  game.wait(1s);
  stranger.client->live().note_on(0, 60);
  game.wait(1s);
  EXPECT_EQ(stranger.client->musicians().find(ann.id).value().version.text, "1.5");
  EXPECT_FALSE(stranger.was_told("a secret"));
  EXPECT_FALSE(mate.client->musicians().find(ann.id));
}

TEST(PerformedVoices, OldPedalledNotesGiveWayToASofterHeldOne) {
  Concert concert{{.performances = {.allowed = true, .budget = {.voices = 4}}}};
  const Player& player = concert.enter();
  Song song =
      song_of({note(0, 9, 60, 127), note(0, 9, 62, 127), note(0, 9, 64, 127), note(0, 9, 65, 127)},
              plucked_tone);
  song.tracks.push_back(song_of({note(4, 2, 81)}, held_tone).tracks[0]);
  ASSERT_TRUE(player.client->performer().play(shared(song)));
  concert.wait(6s);
  EXPECT_THAT(concert.level(player, 81), is_near_level());
}

}  // namespace
}  // namespace earshot::test

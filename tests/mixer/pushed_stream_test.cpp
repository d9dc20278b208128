#include <gmock/gmock.h>

#include <thread>

#include "support/lone_client.hpp"

namespace earshot::test {
namespace {

using testing::HasSubstr;

class PushedStreams : public testing::Test {
 protected:
  PushedStream play(const StreamFormat& format = {}, const SoundOptions& options = {}) {
    return ann->play_stream(format, options).value();
  }

  LoneClient ann;
};

TEST_F(PushedStreams, StereoFramesComeOutAsTheyWentInAndThenTheSoundEnds) {
  const Signal left = noise(9600, 1);
  const Signal right = noise(9600, 2);
  PushedStream stream = play({.channels = 2});
  EXPECT_EQ(stream.push(interleave({left, right})), 9600);
  stream.finish();
  ann.run(100ms);
  EXPECT_TRUE(ann->is_playing(stream.sound()));
  EXPECT_NEAR(static_cast<double>(stream.frames_heard()), 4800, 600);
  EXPECT_EQ(stream.frames_heard() + stream.frames_queued(), 9600);
  ann.run(130ms);
  EXPECT_LT(error_against(ann.left, left), 1e-4);
  EXPECT_LT(error_against(ann.right, right), 1e-4);
  EXPECT_FALSE(ann->is_playing(stream.sound()));
  EXPECT_EQ(stream.frames_heard(), 9600);
  EXPECT_EQ(stream.underruns(), 0);
}

TEST_F(PushedStreams, AToneIsCleanTo90DecibelsAtAnyRateAndPitch) {
  for (const int rate : {8000, 11'025, 22'050, 44'100, 48'000, 96'000, 192'000}) {
    for (const float pitch : {0.25F, 1.0F, 1.37F, 4.0F}) {
      PushedStream stream = play({.rate = rate, .capacity = 2s}, {.pitch = pitch});
      stream.push(sine(2500, 1.5, rate));
      ann.run(100ms);
      const Tone tone = fit_tone(ann.run(100ms), 2500.0 * pitch);
      EXPECT_NEAR(tone.level, 0.5, 0.01) << rate << " Hz at " << pitch;
      EXPECT_GT(tone.sinad_db, 90) << rate << " Hz at " << pitch;
      ann->stop(stream.sound());
    }
  }
}

TEST_F(PushedStreams, APushJustAfterABlockIsHeardWithin15Milliseconds) {
  for (const int rate : {8000, 16'000, 44'100, 48'000, 192'000}) {
    PushedStream stream = play({.rate = rate});
    ann.run(50ms);
    ann.render(1);
    stream.push(Signal(rate / 20, 0.5F));
    stream.finish();
    EXPECT_LT(onset(ann.run(100ms), 0.25), 15 * 48) << rate << " Hz";
    ann.render(255);
  }
}

TEST_F(PushedStreams, AHostThatPushesEachBlockJustInTimeHasNoUnderrun) {
  for (const int rate : {8000, 44'100, 48'000}) {
    const Signal tone = sine(440, 1, rate);
    PushedStream stream = play({.rate = rate});
    ann.run(20ms);
    for (std::size_t block = 1, pushed = 0; block <= 150; ++block) {
      pushed += stream.push(View{tone}.first(block * 256 * rate / 48'000).subspan(pushed));
      ann.render();
    }
    EXPECT_EQ(stream.underruns(), 0) << rate << " Hz";
    EXPECT_GT(fit_tone(View{ann.left}.last(24'000), 440).sinad_db, 90);
    ann->stop(stream.sound());
  }
}

TEST_F(PushedStreams, AnUnderrunFadesIsCountedAndLosesNoFrames) {
  for (const int rate : {8000, 48'000}) {
    ann.left.clear();
    const Signal tone = sine(200, 1, rate);
    const std::size_t part = rate * 81 / 800;  // It breaks off at a peak.
    PushedStream stream = play({.rate = rate});
    ann.run(50ms);
    EXPECT_EQ(stream.underruns(), 0);
    for (std::size_t round = 0; round < 3; ++round) {
      stream.push(View{tone}.subspan(round * part, part));
      const Signal heard = ann.run(150ms);
      EXPECT_NEAR(rms(heard) * rms(heard) * static_cast<double>(heard.size()), 4860 * 0.125, 15);
      EXPECT_EQ(peak(View{heard}.last(960)), 0);
      EXPECT_EQ(stream.underruns(), round + 1);
      EXPECT_EQ(stream.frames_heard(), (round + 1) * part);
    }
    EXPECT_LT(sharpest_bend(View{ann.left}.subspan(4800)), 0.001) << rate << " Hz";
    EXPECT_LT(peak(ann.left), 0.51);
  }
}

TEST_F(PushedStreams, AFadeInBeginsWithTheFirstFrameHoweverLateThatComes) {
  for (const auto& [rate, pitch, fade, wait] :
       {std::tuple{8000, 1.0F, 5ms, 0ms}, std::tuple{48'000, 1.0F, 5ms, 100ms},
        std::tuple{22'050, 2.0F, 80ms, 200ms}}) {
    PushedStream stream = play({.rate = rate}, {.pitch = pitch, .fade_in = fade});
    if (wait > 0ms) ann.run(wait);
    stream.push(Signal(rate / 2, 0.5F));
    const Signal heard = ann.run(150ms);
    const auto frames = static_cast<double>(to_frames(fade, 48'000));
    EXPECT_NEAR(static_cast<double>(onset(heard, 0.45) - onset(heard, 0.05)), 0.8 * frames, 8)
        << rate << " Hz";
    EXPECT_NEAR(heard.back(), 0.5, 0.001);
    ann->stop(stream.sound());
    ann.run(50ms);
  }
}

TEST_F(PushedStreams, NoiseThatBreaksOffGetsNoLouder) {
  PushedStream stream = play();
  for (unsigned seed = 1; seed < 40; ++seed) {
    stream.push(noise(std::size_t{7} * seed * seed, seed));
    EXPECT_LT(peak(ann.run(250ms)), 0.501);
  }
}

TEST_F(PushedStreams, APrebufferHoldsTheSoundUntilEnoughIsQueuedOrItIsFinished) {
  PushedStream stream = play({.prebuffer = 50ms});
  const Signal part = sine(200, 0.03);
  stream.push(part);
  EXPECT_EQ(peak(ann.run(100ms)), 0);
  stream.push(part);
  EXPECT_GT(peak(ann.run(100ms)), 0.49);
  stream.push(part);
  EXPECT_EQ(peak(ann.run(100ms)), 0);
  stream.finish();
  EXPECT_GT(peak(ann.run(100ms)), 0.49);
  EXPECT_EQ(stream.frames_queued(), 0);
}

TEST_F(PushedStreams, ItSoundsAsAClipDoesWhenPlacedOnHeadphonesAndPitched) {
  const Signal tone = sine(700, 1, 22'050);
  LoneClient bob;
  ASSERT_TRUE(bob->add_clip("tone", tone, {.rate = 22'050}));
  ann->set_speakers(Speakers::headphones);
  bob->set_speakers(Speakers::headphones);
  const SoundOptions options{.at = Vec3{2, 0, 0}, .pitch = 4};
  PushedStream stream = play({.rate = 22'050}, options);
  stream.push(tone);
  const ClientSoundId clip = bob->play("tone", options).value();
  for (const float pitch : {4.0F, 0.25F}) {
    ann->set_pitch(stream.sound(), pitch);
    bob->set_pitch(clip, pitch);
    const Signal change = ann.run(pitch < 1 ? 400ms : 100ms);
    bob.run(pitch < 1 ? 400ms : 100ms);
    EXPECT_LT(sharpest_bend(View{change}.subspan(1000)),
              1.1 * sharpest_bend(View{bob.left}.subspan(1000)));
    for (const auto ear : {&LoneClient::left, &LoneClient::right}) {
      const Tone heard = fit_tone(View{ann.*ear}.last(2400), 700.0 * pitch);
      const Tone expected = fit_tone(View{bob.*ear}.last(2400), 700.0 * pitch);
      EXPECT_NEAR(heard.level / expected.level, 1, 0.001);
      EXPECT_GT(heard.sinad_db, std::min(expected.sinad_db, 90.0) - 3);
    }
  }
}

TEST_F(PushedStreams, AnInaudibleStreamDrainsAndAPausedOneHolds) {
  const Signal hiss = noise(48'000);
  PushedStream stream = play({}, {.volume = 0});
  stream.push(hiss);
  ann.run(400ms);
  EXPECT_EQ(ann->stats().mixer.mixed_voices, 0);
  EXPECT_NEAR(static_cast<double>(stream.frames_heard()), 19'200, 600);
  ann->set_paused(stream.sound(), true);
  ann->set_volume(stream.sound(), 1);
  ann.run(20ms);
  const std::uint64_t heard = stream.frames_heard();
  EXPECT_EQ(peak(ann.run(2s)), 0);
  EXPECT_EQ(stream.frames_heard(), heard);
  ann->set_paused(stream.sound(), false);
  EXPECT_LT(error_against(ann.run(300ms), View{hiss}.subspan(heard + 4800, 4800), 6000), 1e-4);
  EXPECT_EQ(stream.underruns(), 0);
}

TEST_F(PushedStreams, AnInaudibleStreamStillEnds) {
  PushedStream stream = play({}, {.volume = 0});
  stream.push(noise(4800));
  stream.finish();
  ann.run(150ms);
  EXPECT_FALSE(ann->is_playing(stream.sound()));
  EXPECT_EQ(stream.frames_heard(), 4800);
}

TEST_F(PushedStreams, PushTakesWholeFramesThatFitAndNoneOnceTheSoundHasEnded) {
  PushedStream stream = play({.channels = 2, .capacity = 10ms});
  const Signal hiss = noise(2000);
  const AllocationWatch watch;
  const std::array taken{stream.push(View{hiss}.first(5)), stream.push(hiss), stream.push(hiss)};
  const std::size_t calls = watch.calls;
  EXPECT_EQ(calls, 0);
  EXPECT_THAT(taken, testing::ElementsAre(2, 478, 0));
  ann.run(50ms);
  EXPECT_EQ(stream.room(), 480);
  ann->stop(stream.sound());
  ann.run(50ms);
  EXPECT_FALSE(stream.is_open());
  EXPECT_EQ(stream.push(hiss), 0);
}

TEST_F(PushedStreams, ADroppedStreamPlaysOutAndAKeptOneOutlivesItsClient) {
  const Signal hiss = noise(4800);
  play().push(hiss);
  EXPECT_LT(error_against(ann.run(150ms), hiss), 1e-4);
  EXPECT_EQ(ann->stats().mixer.mixed_voices, 0);
  PushedStream orphan = LoneClient {
  } -> play_stream({}).value();
  EXPECT_EQ(orphan.push(hiss), 0);
}

TEST_F(PushedStreams, SamplesThatAreNotFiniteAreSilent) {
  Signal hiss = noise(4800);
  Signal pushed = hiss;
  pushed[1000] = NAN;
  pushed[3000] = -INFINITY;
  hiss[1000] = hiss[3000] = 0;
  play().push(pushed);
  EXPECT_LT(error_against(ann.run(150ms), hiss), 1e-4);
}

TEST_F(PushedStreams, AnotherThreadCanPushWhileItPlays) {
  const Signal hiss = noise(48'000);
  PushedStream stream = play({.capacity = 50ms});
  std::thread host{[&] {
    for (View rest = hiss; !rest.empty(); std::this_thread::yield())
      rest = rest.subspan(stream.push(rest.first(std::min<std::size_t>(rest.size(), 77))));
    stream.finish();
  }};
  while (ann->is_playing(stream.sound())) {
    while (stream.is_open() && stream.frames_queued() < 1200) std::this_thread::yield();
    ann.run(1ms);
  }
  host.join();
  ann.run(20ms);
  EXPECT_LT(error_against(ann.left, hiss), 1e-4);
}

TEST_F(PushedStreams, ABadFormatIsRefusedWithItsCause) {
  EXPECT_EQ(play({.rate = 8000, .capacity = 60s}).room(), 480'000);
  for (const auto& [format, cause] : {std::pair{StreamFormat{.rate = 0}, "sample rate"},
                                      {{.channels = 65}, "65 channels"},
                                      {{.capacity = 0s}, "capacity"},
                                      {{.capacity = 60s + 1us}, "capacity"},
                                      {{.prebuffer = 2s}, "prebuffer"}}) {
    const auto stream = ann->play_stream(format);
    ASSERT_FALSE(stream);
    EXPECT_EQ(stream.error().code, Errc::bad_argument);
    EXPECT_THAT(stream.error().message, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace earshot::test

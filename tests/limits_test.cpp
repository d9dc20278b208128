// Each limit of docs/limits.md, at its value and just past it, under a cap on memory and time.

#include <sys/resource.h>

#include "earshot/audio_info.hpp"
#include "earshot/quake2.hpp"
#include "support/command.hpp"
#include "support/concert.hpp"
#include "support/decode.hpp"
#include "support/ogg_chain.hpp"
#include "support/settings.hpp"
#include "support/warcraft3.hpp"

namespace earshot::test {
namespace {

struct Limit {
  const char* name;
  std::size_t value;
  const char* refusal;
  /// The message for so many, or nothing.
  std::function<std::string(std::size_t)> attempt;
};

void PrintTo(const Limit& limit, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << limit.name;
}

template <class T>
std::string said(const Result<T>& result) {
  return result ? "" : result.error().message;
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string reading(const Blob& file) { return said(read_song(bytes_of(file))); }
std::string as_mus(const Song& song) { return said(write_song(song, SongFormat::mus)); }

std::string as_audio(int rate, int channels) {
  return said(read_audio_info(*open_blob(float_wav(Signal(channels), rate, channels)), "a.wav"));
}

std::string as_chain(int codec, std::size_t streams) {
  const Blob file = ogg_chain(codec, streams);
  const auto reader = reader_of(file);
  return reader && decode(file).left.size() != 480 * streams ? "frames are lost" : said(reader);
}

std::string as_bank(const std::string& instruments) {
  const auto files = std::make_shared<MemoryFiles>();
  files->add("bank.json", R"({"version": 1, "instruments": [)" + instruments + "]}");
  return said(Bank::open(mounts_of(files), ""));
}

std::string as_note_file(std::size_t seconds) {
  Game game;
  game.files->add("a", float_wav(Signal(8000 * seconds, 0.1F), 8000));
  game.files->add("bank.json", R"({"version": 1, "instruments": [{"notes": {"60": "a"}}]})");
  Player& ann = game.join({.client = {.loading = Loading::in_step,
                                      .bank = Bank::open(mounts_of(game.files), "").value()}});
  ann.client->live().note_on(0, 60);
  game.wait(100ms);
  return ann.problems.empty() ? "" : ann.problems[0].message;
}

std::string as_client(const PlaybackRules& rules, int rate = 48'000) {
  return said(Client::create({.send = [](Delivery, Packet) {}, .rules = rules, .rate = rate}));
}

/// The first failure of so many calls.
template <class Call>
std::string calling(std::size_t count, const Call& call) {
  for (std::size_t index = 0; index < count; ++index) {
    if (const auto result = call(std::to_string(index)); !result) return said(result);
  }
  return "";
}

class Runner : public CommandTest {
 public:
  std::string scene(const std::string& text) {
    const Run run = render(text + " wait(0.01)");
    return run.status == 0 ? "" : run.err;
  }
  void TestBody() override {}
};

std::string looping(std::size_t count, const std::string& body) {
  return Runner{}.scene(fmt::format("for i = 1, {} do {} end", count, body));
}

const Blob one_note = hex("00903c64 10803c00");
const std::string one_instrument = R"({"notes": {"60": "a"}})";

std::vector<Limit> server_limits() {
  return {
      {"Name", 255, "255", [](auto n) { return said(AssetName::parse(Blob(n, 'a'))); }},
      {"Names", 65'536, "table is full",
       [](auto n) {
         return calling(n, [game = std::make_shared<Game>()](const auto& name) {
           return game->server->index(name);
         });
       }},
      {"Sounds", 262'144, "server's limit",
       [](auto n) {
         return calling(
             n, [game = std::make_shared<Game>()](const auto&) { return game->server->play("a"); });
       }},
      {"Playlist", 256, "256",
       [](auto n) { return said(Game{}.server->soundtrack().play(Playlist(n, "a"))); }},
      {"Voices", 16'384, "16384",
       [](auto n) { return as_client({.voices = static_cast<int>(n)}); }},
      {"NoteVoices", 16'384, "16,384",
       [](auto n) { return as_client({.note_voices = static_cast<int>(n)}); }},
      {"OutputRate", 384'000, "384,000", [](auto n) { return as_client({}, static_cast<int>(n)); }},
      {"FileRate", 768'000, "768", [](auto n) { return as_audio(static_cast<int>(n), 1); }},
      {"Channels", 64, "64", [](auto n) { return as_audio(48'000, static_cast<int>(n)); }},
      {"Earshot", 16'384, "waits",
       [](auto n) {
         Game game;
         const Player& ann = game.join();
         calling(n, [&](const auto&) { return game.server->play("a", {.loop = true}); });
         game.wait(500ms);
         return game.server->stats(ann.id)->sounds == n ? "" : "one waits";
       }},
  };
}

std::vector<Limit> song_limits() {
  return {
      {"VorbisStreams", 1024, "1024 Ogg streams",
       [](auto n) { return as_chain(SF_FORMAT_VORBIS, n); }},
      {"OpusStreams", 1024, "1024 Ogg streams", [](auto n) { return as_chain(SF_FORMAT_OPUS, n); }},
      {"SongFile", 16 << 20, "16 MB",
       [](auto n) {
         const Blob song = midi({one_note});
         return reading(song + "junk" + big(n - song.size() - 8, 4) + Blob(n - song.size() - 8, 0));
       }},
      {"Notes", 1'000'000, "1000000 notes",
       [](auto n) { return reading(midi({hex("00903c64") + repeated(hex("003c64"), n - 1)})); }},
      {"Tracks", 4096, "4096 tracks",
       [](auto n) { return reading(midi(std::vector(n, one_note))); }},
      {"SongSeconds", 86'400, "24 hours",
       [](auto n) { return said(check_song({.length = n * 1s})); }},
      {"TrackName", 4096, "4096 bytes",
       [](auto n) {
         return reading(midi(
             {hex("00ff03") + big(0x8000 | n >> 7 << 8 | (n & 127), 2) + Blob(n, 'a') + one_note}));
       }},
      {"MusicianTracks", 255, "255",
       [](auto n) { return as_mus({.tracks = std::vector<Track>(n)}); }},
      {"MusicianNotes", 65'535, "65535",
       [](auto n) { return as_mus(song_of(std::vector(n, note(0, 1)))); }},
      {"MusicianNoteSeconds", 1530, "1530",
       [](auto n) { return as_mus(song_of({note(0, static_cast<double>(n))})); }},
      {"MusicianText", 65'000, "65000", [](auto n) { return as_mus({.title = Blob(n, 'a')}); }},
      {"PerformedTracks", 256, "256",
       [](auto n) {
         return said(performance_cost({.tracks = std::vector(n, song_of({note(0, 1)}).tracks[0])}));
       }},
      {"Instruments", 1024, "1024",
       [](auto n) { return as_bank(repeated(one_instrument + ",", n - 1) + one_instrument); }},
      {"NoteFileSeconds", 60, "60 s", as_note_file},
      {"Takes", 64, "64",
       [](auto n) {
         return as_bank(R"({"notes": {"60": [)" + repeated(R"("a",)", n - 1) + R"("a"]}})");
       }},
  };
}

std::vector<Limit> game_limits() {
  return {
      {"PakFiles", 4096, "4096",
       [](auto n) {
         const TemporaryFolder folder;
         folder.write("a.pak", pak(std::vector(n, std::pair{Blob{"a"}, Blob{}})));
         return said(quake2::open_pak(folder / "a.pak"));
       }},
      {"QuakeSounds", 255, "255",
       [](auto n) {
         const Game game;
         const Mounts mounts;
         quake2::Sounds sounds{*game.server, mounts};
         return calling(n, [&](const auto& name) { return sounds.index(name); });
       }},
      {"Table", 64 << 20, "limit",
       [](auto n) {
         Game game;
         game.files->add("UI/war3skins.txt", Blob(n, ' '));
         Script jass{game};
         jass.audio();
         return fmt::format("{}", fmt::join(jass.problems, ""));
       }},
      {"ArchivedFile", 256 << 20, "256 MB",
       [](auto n) {
         const TemporaryFolder folder;
         write_archive(folder / "a.w3x", {{"a", Blob(n, 0)}});
         return said(war3::open_archive(folder / "a.w3x").value()->open(*AssetName::parse("a")));
       }},
      {"Handles", 65'536, "KillSoundWhenDone",
       [](auto n) {
         Game game;
         Script jass{game};
         while (n-- > 0) jass("CreateSound", "a", false, false, false, 0, 0, "");
         return fmt::format("{}", fmt::join(jass.problems, ""));
       }},
      {"SceneFile", 32 << 20, "32 MB", [](auto n) { return Runner{}.scene(Blob(n - 11, ' ')); }},
      {"ScenePlayers", 1000, "1000 players", [](auto n) { return looping(n, "join('p' .. i)"); }},
      {"SceneWalls", 1000, "1000 walls",
       [](auto n) { return looping(n, "wall{from = {i, 0, 0}, to = {i, 1, 0}}"); }},
      {"SceneEntities", 250'000, "250000 entities",
       [](auto n) { return looping(n, "entity{at = {0, 0, 0}}"); }},
  };
}

/// Commands that it starts have the same caps.
void cap_this_process() {
  constexpr rlimit seconds{20, 20};
  constexpr rlimit bytes{2UL << 30, 2UL << 30};
  if (is_sanitized) return;  // Those reserve terabytes.
  setrlimit(RLIMIT_CPU, &seconds);
  setrlimit(RLIMIT_AS, &bytes);
}

using LimitDeathTest = testing::TestWithParam<Limit>;

TEST_P(LimitDeathTest, IsAcceptedAtItsValueAndRefusedJustPastIt) {
  const auto check = [](const Limit& limit) {
    cap_this_process();
    const std::string at = limit.attempt(limit.value);
    const std::string past = limit.attempt(limit.value + 1);
    std::cerr << "At it: " << at << "\nPast it: " << past << '\n';
    std::_Exit(at.empty() && past.find(limit.refusal) != past.npos ? 0 : 1);
  };
  EXPECT_EXIT(check(GetParam()), testing::ExitedWithCode(0), "");
}

TEST(OggChain, AVeryLongOneIsRefusedEvenInsideDamagedPages) {
  const Blob chain = ogg_chain(SF_FORMAT_VORBIS, 30'000);
  EXPECT_EQ(reader_of(chain).error().code, Errc::over_limit);

  const std::size_t stream = chain.size() / 30'000;
  Blob hidden = chain.substr(0, stream);
  for (std::size_t count = 1; count <= 2000; ++count) {
    const std::size_t segments = stream / 255 + 1;
    hidden += "OggS" + Blob(22, 0) + little(segments, 1) + Blob(segments - 1, '\xff') +
              little(stream % 255, 1) + chain.substr(count * stream, stream);
  }
  EXPECT_EQ(reader_of(hidden).error().code, Errc::over_limit);
}

/// Small files that stand for vast work. Each would run into a cap if it were taken at its word.
TEST(AmplifierDeathTest, AreRefusedOrReadInProportionToTheirSize) {
  const auto check = [] {
    cap_this_process();
    Song slow{.tracks = std::vector(4000, song_of({note(86'000, 1)}).tracks[0])};
    slow.beats = {.ticks_per_quarter = 32'767, .tempos = {{Seconds{0}, 1}}};
    std::cerr << said(write_song(slow, SongFormat::midi)) << '\n';
    std::cerr << as_bank(repeated("{},", 2'000'000) + "{}") << '\n';
    const Blob padded = riff(repeated(chunk("JUNK", ""), 8'000'000));
    std::cerr << said(read_audio_info(*open_blob(padded), "padded.wav")) << '\n';

    const TemporaryFolder folder;
    write_archive(
        folder / "a.w3x",
        {{"war3map.j",
          "string s = \"" + Blob(1 << 20, 'a') + "\"\n" + repeated("call StopMusic(s)\n", 10'000)},
         {"UI\\war3skins.txt", "[" + Blob(8 << 20, 'a') + "]\n" + repeated("a=b\n", 200'000)}});
    std::cerr << war3::inspect(war3::open_archive(folder / "a.w3x").value()).script << '\n';
  };
  EXPECT_EXIT((check(), std::_Exit(0)), testing::ExitedWithCode(0),
              "16 MB.*1024 instruments.*padded.wav.*war3map.j");
}

INSTANTIATE_TEST_SUITE_P(Server, LimitDeathTest, testing::ValuesIn(server_limits()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Songs, LimitDeathTest, testing::ValuesIn(song_limits()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Games, LimitDeathTest, testing::ValuesIn(game_limits()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace earshot::test

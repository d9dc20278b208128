#pragma once

#include <StormLib.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "earshot/warcraft3.hpp"
#include "support/disk.hpp"
#include "support/game.hpp"

namespace earshot::test {

namespace war3 = warcraft3;

/// The first row names the columns. Empty cells are left out.
inline Blob slk(const std::vector<std::vector<std::string>>& rows) {
  Blob text = "ID;PWXL;N;E\n";
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[row].size(); ++column) {
      if (!rows[row][column].empty())
        text += fmt::format("C;X{};Y{};K\"{}\"\n", column + 1, row + 1, rows[row][column]);
    }
  }
  return text + "E\n";
}

/// A map with the game's header. Files whose names hold `adpcm` are packed as the game's WAVs are.
inline void write_archive(const std::filesystem::path& path,
                          const std::map<std::string, Blob>& files, bool has_list = true) {
  const TemporaryFolder scratch;
  SFILE_CREATE_MPQ how{.cbSize = sizeof(how), .dwSectorSize = 4096, .dwMaxFileCount = 64};
  how.dwFileFlags1 = has_list ? MPQ_FILE_EXISTS : 0;
  HANDLE archive = nullptr;
  ASSERT_TRUE(SFileCreateArchive2((scratch / "archive").c_str(), &how, &archive));
  for (const auto& [name, bytes] : files) {
    scratch.write("file", bytes);
    const bool is_lossy = name.find("adpcm") != name.npos;
    EXPECT_TRUE(SFileAddFileEx(
        archive, (scratch / "file").c_str(), name.c_str(), MPQ_FILE_COMPRESS, MPQ_COMPRESSION_ZLIB,
        is_lossy ? MPQ_COMPRESSION_ADPCM_MONO | MPQ_COMPRESSION_HUFFMANN : MPQ_COMPRESSION_ZLIB));
  }
  SFileCloseArchive(archive);
  Blob header = "HM3W";
  header.resize(512);
  std::filesystem::create_directories(path.parent_path());
  std::ofstream{path, std::ios::binary} << header << read_blob(scratch / "archive");
}

/// Warcraft III's audio on a game, whose files must be there before the first call.
class Script {
 public:
  explicit Script(Game& game) : game_{game} {}

  war3::Audio& audio() {
    const auto on_problem = [this](const Error& problem) { problems.push_back(problem.message); };
    if (!audio_) {
      audio_ = std::make_unique<war3::Audio>(
          *game_.server, war3::Data{mounts_of(game_.files), {.on_problem = on_problem}},
          war3::AudioOptions{.seed = game_.seed, .on_problem = on_problem});
    }
    return *audio_;
  }
  Player& join(war3::Race race = war3::Race::human, const PlayerSetup& setup = {}) {
    Player& player = game_.join(setup);
    audio().set_player(player.id, race);
    return player;
  }
  void wait(Time duration) {
    for (const Time end = game_.now() + duration; game_.now() < end;
         game_.wait(std::min(game_.tick, end - game_.now())))
      audio().update(game_.now());
  }

  /// Calls a native by its name.
  template <class... Arguments>
  war3::Value operator()(std::string_view name, const Arguments&... arguments) {
    const war3::Native* const native = war3::find_native(name);
    if (native == nullptr || native->takes.size() != sizeof...(arguments))
      throw std::logic_error{fmt::format("{} is not a native of so many arguments", name)};
    return audio().call(*native, std::vector<war3::Value>{war3::Value{arguments}...}, local);
  }

  std::optional<PlayerId> local;
  std::vector<std::string> problems;

 private:
  Game& game_;
  std::unique_ptr<war3::Audio> audio_;
};

}  // namespace earshot::test

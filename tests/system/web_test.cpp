// The converter's page, from disk, in headless Chromium.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/command.hpp"
#include "support/daemon.hpp"
#include "support/paths.hpp"
#include "support/songs.hpp"

namespace earshot::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using WebPage = CommandTest;

TEST_F(WebPage, GivesTheTextOfTheCommandAndKeepsTitlesAsText) {
  const Blob page =
      read_blob(std::filesystem::path{command_path()}.replace_filename("converter.html"));
  EXPECT_THAT(page.size(), testing::AllOf(testing::Gt(50'000), testing::Lt(500'000)));

  Song marked = song_of({note(0, 1)});
  marked.title = marked.tracks[0].name = "<img src=x onerror=alert(1)>";
  std::vector<std::pair<std::string, Blob>> files{
      {"latin.mid", midi({hex("00ff0304 5370e572 00903c40 10803c00")})},
      {"cut.mid", written(marked, SongFormat::midi).substr(0, 40)},
      {"marked.mid", written(marked, SongFormat::midi)},
      {"été_ßig песня.mid", midi({hex("00903c40 10803c00")})},
      {"wrapped.mid", "junk" + midi({hex("00903c40 10803c00")})}};
  for (const auto& entry : std::filesystem::directory_iterator{openmsx}) {
    if (entry.path().extension() == ".mid")
      files.emplace_back(entry.path().filename(), read_blob(entry.path()));
  }
  json dropped = json::array();
  for (const auto& [name, bytes] : files) {
    folder.write(name, bytes);
    dropped.push_back({name, std::vector<std::uint8_t>{bytes.begin(), bytes.end()}});
  }
  folder.write("page.html", page + "<script>const testFiles = " + dropped.dump() + ";\n" +
                                read_blob(source_path("tests/web/drop.js")) + "</script>");

  Blob log;
  {
    // With no host resolving and no background traffic, it reaches nothing but this file.
    std::vector<std::string> words{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--enable-logging=stderr",
                                   "--user-data-dir=" + (folder / "profile").string(),
                                   "file://" + (folder / "page.html").string()};
    if (geteuid() == 0) words.emplace_back("--no-sandbox");  // It does not start as root otherwise.
    const Daemon chromium{words, folder / "log"};
    ASSERT_TRUE(eventually([&] {
      return (log = read_blob(folder / "log")).find("] END") != log.npos;
    })) << log.substr(0, 2000);
  }
  const std::size_t begin = log.find("RESULT ") + 7;
  const json cards = json::parse(log.substr(begin, log.find("] END") + 1 - begin));
  ASSERT_EQ(cards.size(), 36);
  for (std::size_t index = 0; index < files.size(); ++index) {
    const std::string& name = files[index].first;
    const Run run =
        earshot("convert '" + name + "' out.txt" + (index == 0 ? " --encoding cp1252" : ""));
    EXPECT_TRUE(cards[index]["text"] == (run.status == 0 ? read_blob(folder / "out.txt") : ""))
        << name;
    EXPECT_EQ(cards[index]["images"], 0);
  }
  EXPECT_THAT(cards[0]["shown"], testing::AllOf(HasSubstr("Spår"), HasSubstr("velocities")));
  EXPECT_THAT(cards[1]["shown"], HasSubstr("cut.mid: at byte"));
  EXPECT_THAT(cards[2]["shown"], HasSubstr(marked.title));
  EXPECT_THAT(cards[4]["shown"], HasSubstr("wrapped.mid: repaired at byte 0: a wrapper"));
}

}  // namespace
}  // namespace earshot::test

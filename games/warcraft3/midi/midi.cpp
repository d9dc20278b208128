#include "earshot/warcraft3/midi.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "earshot/client.hpp"
#include "earshot/song_file.hpp"
#include "earshot/warcraft3/data.hpp"
#include "warcraft3/data/named_files.hpp"
#include "warcraft3/data/text.hpp"

namespace earshot::warcraft3 {
namespace {

namespace fs = std::filesystem;

constexpr int rate = 48'000;

/// FluidSynth reads a DLS bank only from disk.
class TemporaryBank {
 public:
  explicit TemporaryBank(std::string_view bytes) {
    std::random_device random;
    std::error_code error;
    const fs::path folder =
        fs::temp_directory_path(error) / fmt::format("earshot-{:08x}{:08x}", random(), random());
    // Only a folder that is new is surely nobody else's.
    if (error || !fs::create_directory(folder, error)) return;
    folder_ = folder;
    fs::permissions(folder_, fs::perms::owner_all, error);
    std::ofstream{folder_ / "bank", std::ios::binary} << bytes;
  }
  TemporaryBank(const TemporaryBank&) = delete;
  TemporaryBank& operator=(const TemporaryBank&) = delete;
  ~TemporaryBank() {
    std::error_code ignored;
    if (!folder_.empty()) fs::remove_all(folder_, ignored);
  }

  [[nodiscard]] Result<Bank> open() const {
    if (folder_.empty()) return fail(Errc::unreadable, "no temporary folder could be made");
    return Bank::open(folder_ / "bank");
  }

 private:
  fs::path folder_;
};

class MidiDecoder final : public Decoder {
 public:
  MidiDecoder(Song song, const Bank& bank, std::unique_ptr<TemporaryBank> file)
      : file_{std::move(file)},
        song_{std::make_shared<Song>(std::move(song))},
        frames_{std::llround(std::max(song_->length, song_->notes_end()).count() * rate)},
        client_{Client::create({.send = [](Delivery, Packet) {},
                                .rate = rate,
                                .limiter = false,
                                .loading = Loading::in_step,
                                .on_problem = [this](const Error& error) { problem_ = error; },
                                .bank = bank})
                    .value()} {}

  [[nodiscard]] std::int64_t frames() const { return frames_; }
  /// Whether the opening notes load.
  [[nodiscard]] Result<void> check() {
    (void)seek(0);
    client_.update();
    return problem_ ? Result<void>{fail(*problem_)} : Result<void>{};
  }

  std::int64_t read(float* into, std::int64_t frames) override {
    const std::int64_t count =
        std::clamp<std::int64_t>(frames_ - position_, 0, std::min<std::int64_t>(frames, 256));
    client_.update();
    client_.render({into, static_cast<std::size_t>(2 * count)});
    position_ += count;
    return count;
  }

  bool seek(std::int64_t frame) override {
    client_.songs().stop(playing_);
    position_ = frame;
    const Seconds from{static_cast<double>(frame) / rate};
    playing_ = client_.songs().play(song_, {.from = from}).value_or(SongId{});
    return true;
  }

 private:
  std::unique_ptr<TemporaryBank> file_;
  std::shared_ptr<const Song> song_;
  std::int64_t frames_, position_ = 0;
  std::optional<Error> problem_;
  Client client_;
  SongId playing_;
};

/// A decoder is not told its file's name, so the row is found by the file's bytes.
std::string bank_name_for(const Mounts& mounts, std::string_view midi) {
  std::string name;
  Data{mounts, {.on_problem = nullptr}}.for_each_sound([&](const SoundRow& row) {
    if (!row.bank.empty() && !row.files.empty() && read_text(mounts, row.files.front()) == midi)
      name = row.bank;
  });
  return name;
}

Result<DecodedFile> open_midi(File& file, const Mounts& mounts, Bank bank) {
  std::array<std::uint8_t, 12> head{};
  if (!file.read(0, head) || song_format_of(head) != SongFormat::midi)
    return fail(Errc::bad_audio, "it is not WAV, MP3, Ogg Vorbis, Opus, FLAC or MIDI");
  const auto bytes = read_whole(file, max_song_bytes);
  if (!bytes) return fail(bytes.error());
  auto song = read_song(*bytes, {.name = "as MIDI", .on_problem = nullptr});
  if (!song) return fail(song.error());

  const std::string name = bank_name_for(mounts, std::string{bytes->begin(), bytes->end()});
  std::unique_ptr<TemporaryBank> copy;
  if (const auto own = read_text(mounts, name)) {
    copy = std::make_unique<TemporaryBank>(*own);
    const auto opened = copy->open();
    if (!opened)
      return fail(Errc::bad_bank, fmt::format("its bank, {}, is damaged or not a DLS", name));
    bank = *opened;
  }
  auto decoder = std::make_unique<MidiDecoder>(std::move(*song), bank, std::move(copy));
  const std::int64_t frames = decoder->frames();
  return decoder->check().map([&] { return DecodedFile{std::move(decoder), rate, 2, frames}; });
}

}  // namespace

DecoderFactory midi_decoder(const Mounts& mounts, const Bank& fallback) {
  return [=](const std::unique_ptr<File>& file) { return open_midi(*file, mounts, fallback); };
}

}  // namespace earshot::warcraft3

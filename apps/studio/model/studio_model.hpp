#pragma once

#include <bitset>

#include "earshot/midi_input.hpp"
#include "earshot/song_file.hpp"
#include "studio/model/document.hpp"
#include "studio/model/settings.hpp"
#include "studio/model/world.hpp"

namespace earshot::apps::studio {

/// The studio's state and actions. The tabs and dialogs draw it.
class StudioModel {
 public:
  struct Message {
    std::string text;
    bool is_problem = false;
  };

  StudioModel();
  StudioModel(const StudioModel&) = delete;
  StudioModel& operator=(const StudioModel&) = delete;
  ~StudioModel();

  void update();
  /// Whether anything is moving, so that the window must keep drawing.
  [[nodiscard]] bool is_animating();

  void tell(std::string text) { message = {std::move(text)}; }
  /// Shows a failure. True if there was none.
  template <class T>
  bool check(const Result<T>& result) {
    if (!result) message = {result.error().message, true};
    return result.has_value();
  }

  /// Reads a song, and notes what it lost for `adopt` to say. The open song is left alone.
  [[nodiscard]] Result<Song> read(const std::filesystem::path& file,
                                  const std::string& encoding = "UTF-8");
  void adopt(Song song, const std::filesystem::path& file);
  bool write(const std::filesystem::path& file);
  [[nodiscard]] std::optional<std::string> musician_text();

  /// Applies the edits to playback. `is_settled` says that no drag is in progress.
  void follow_edits(bool is_settled);
  void play_or_pause();
  void seek(Seconds position);
  [[nodiscard]] bool is_playing() const { return playing_.has_value(); }
  [[nodiscard]] Seconds cursor() const { return cursor_; }
  [[nodiscard]] float level(std::size_t track);
  [[nodiscard]] PerformanceBudget budget() {
    return client().performer().budget().value_or(PerformanceBudget{});
  }

  /// Ends any recording, and stores it in `take`.
  void finish_take();
  void save_settings();

  [[nodiscard]] bool is_performing() {
    return client().performer().state() != PerformerState::idle;
  }
  void enter(World::Setup setup);
  void perform(bool with_band);
  void set_bank(const std::string& path);
  void set_live_instruments();
  /// An empty name closes it.
  void open_midi(const std::string& port);

  [[nodiscard]] Client& client() { return output.client(); }
  [[nodiscard]] Keyboard& keyboard() { return *keyboard_; }

  Message message;
  Settings settings;
  AudioOutput output;
  std::unique_ptr<PreferencesFile> preferences;
  std::unique_ptr<Document> document;
  bool has_non_utf8_names = false;  ///< This refers to the open song.
  std::unique_ptr<World> world;
  std::optional<MidiInput> midi;
  std::string midi_port;
  bool is_recording = false;
  std::optional<Song> take;  ///< Recorded, and not yet opened.
  std::string performed_title;
  /// For each of the player's own layers, the keys that are sounding.
  std::array<std::bitset<128>, LivePlayer::layers> sounding;
  /// Other players' notes that have begun since the map was last drawn.
  std::vector<NoteEvent> performed;

 private:
  [[nodiscard]] Result<void> replace_client(ClientOptions options);
  void note(const NoteEvent& event);
  void stop();
  void tell_losses(std::string done, const std::vector<std::string>& losses);

  std::filesystem::path settings_file_, source_;
  Bank bank_;
  std::unique_ptr<Keyboard> keyboard_;
  bool has_live_instruments_ = false;
  std::optional<SongId> playing_;
  Seconds cursor_{0};
  std::vector<std::string> unread_;
  std::string repair_;
  bool read_non_utf8_names_ = false;
};

}  // namespace earshot::apps::studio

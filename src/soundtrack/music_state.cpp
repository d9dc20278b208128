#include "soundtrack/music_state.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "earshot/files.hpp"
#include "net/fields.hpp"

namespace earshot::protocol {
namespace {

using Kind = MusicSession::Kind;

float ratio(Time part, Time whole) {
  return static_cast<float>(static_cast<double>(part.count()) / static_cast<double>(whole.count()));
}

/// A random first track comes from the seed, so both sides pick the same. The seed moves on.
MusicSession started(MusicSession& pattern) {
  if (pattern.random) {
    std::mt19937 random{pattern.seed};
    pattern.at.index = static_cast<std::uint8_t>(random() % pattern.tracks->size());
    pattern.seed = static_cast<std::uint32_t>(random());
  }
  return pattern;
}

// GCC 14 warns wrongly of an uninitialised session if it inlines this.
[[gnu::noinline]] void stop(std::optional<MusicSession>& session, Time fade) {
  if (!session) return;
  session->at.fade_out = session->stopped ? std::min(session->at.fade_out, fade) : fade;
  session->stopped = true;
}

void resume(std::optional<MusicSession>& session) {
  if (!session || !std::exchange(session->stopped, false)) return;
  session->at.level = 1;
  session->at.fade_out = Time{0};
}

}  // namespace

void MusicSession::advance(Time passed) {
  if (stopped) {
    passed = std::min(passed, at.fade_out);
    if (passed > Time{0}) at.level *= ratio(at.fade_out - passed, at.fade_out);
    at.fade_out -= passed;
  } else if (at.level < 1) {
    at.level = passed >= fade_in ? 1 : std::min(at.level + ratio(passed, fade_in), 1.0F);
  }
  at.position = std::min(at.position + passed, longest_duration);
}

bool MusicState::is_winding_down() const {
  return !theme && music && music->kind == Kind::background &&
         (!background || background->id != music->id);
}

void MusicState::start_background_if_idle() {
  if (music || !background) return;
  music = started(*background);
  background->at.position = Time{0};  // The offset is for the first time only.
}

void MusicState::set_background(const std::optional<MusicSession>& session) {
  background = session;
  const bool stopped = music && music->stopped;
  // Wait for the current background track only if it has begun to play.
  if (music && (music->kind != Kind::background || music->begun)) return;
  music.reset();
  start_background_if_idle();
  if (stopped) stop(music, Time{0});
}

void MusicState::apply(const MusicCommand& command) {
  using Order = MusicCommand::Kind;
  std::optional<MusicSession> session = command.session;
  switch (command.kind) {
    case Order::set_background:
    case Order::clear_background:
      set_background(session);
      break;
    case Order::play:
      if (session) music = started(*session);
      if (theme && theme->stopped) theme.reset();  // A stopped theme would never finish.
      break;
    case Order::play_theme:
      if (session) theme = started(*session);
      if (music) music->at.fade_out = Time{0};
      if (music && command.rewinds) music->at.position = Time{0};
      break;
    case Order::end_theme:
      theme.reset();
      break;
    case Order::stop:
      stop(music, theme ? Time{0} : command.amount);
      stop(theme, command.amount);
      break;
    case Order::resume:
      resume(music);
      resume(theme);
      break;
    case Order::set_volume:
      volume = command.volume;
      break;
    case Order::set_theme_volume:
      theme_volume = command.volume;
      break;
    case Order::seek:
      if (music) music->at.position = command.amount;
      break;
    case Order::seek_theme:
      if (theme) theme->at.position = command.amount;
      break;
    case Order::restore:
      *this = command.state.value_or(MusicState{});
      break;
  }
}

std::optional<SessionId> MusicState::next_track(bool failed) {
  MusicSession* const session = current();
  if (session == nullptr) return std::nullopt;
  MusicCursor& at = session->at;
  const std::size_t size = session->tracks->size();

  if (failed || session->kind == Kind::list) {
    at.played.set(at.index);
  } else {
    at.played.reset();
  }
  if (at.played.count() >= size || is_winding_down() || (session->kind == Kind::theme && !failed)) {
    const SessionId id = session->id;
    finish(id);
    return id;
  }
  do {
    at.index = static_cast<std::uint8_t>((at.index + 1) % size);
  } while (at.played[at.index]);
  if (!failed || session->begun) at.position = Time{0};
  at.fade_out = Time{0};
  return std::nullopt;
}

void MusicState::finish(SessionId id) {
  if (theme && theme->id == id) theme.reset();
  if (!music || music->id != id) return;
  const bool stopped = music->stopped;
  music.reset();
  // A background with no playable track is not tried again.
  if (background && background->id != id) start_background_if_idle();
  if (stopped) stop(music, Time{0});
}

Result<MusicSession> make_session(MusicSession::Kind kind, const Playlist& tracks,
                                  const MusicOptions& options) {
  if (tracks.empty() || tracks.size() > max_tracks) {
    return fail(
        tracks.empty() ? Errc::bad_argument : Errc::over_limit,
        fmt::format("a list must have 1 to {} tracks, and this has {}", max_tracks, tracks.size()));
  }
  for (const std::string& track : tracks) {
    if (const auto name = AssetName::parse(track); !name) return fail(name.error());
  }
  const Time fade_in = to_duration(options.fade_in);
  return MusicSession{.kind = kind,
                      .tracks = std::make_shared<const Playlist>(tracks),
                      .loop_points = options.loop_points,
                      .fade_in = fade_in,
                      .at = {.index = static_cast<std::uint8_t>(std::clamp<std::ptrdiff_t>(
                                 options.first_track, 0, std::ssize(tracks) - 1)),
                             .position = to_duration(options.offset),
                             .level = fade_in > Time{0} ? 0.0F : 1.0F}};
}

}  // namespace earshot::protocol

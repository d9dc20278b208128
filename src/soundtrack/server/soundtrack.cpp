#include "earshot/soundtrack.hpp"

#include "soundtrack/server/soundtracks.hpp"

namespace earshot {
namespace {

using Order = protocol::MusicCommand::Kind;
using Kind = protocol::MusicSession::Kind;

Result<void> start(Soundtracks& all, Order order, Kind kind, const Playlist& tracks,
                   const MusicOptions& options) {
  return all.make_session(kind, tracks, options).map([&](protocol::MusicSession session) {
    all.order({.kind = order,
               .session = std::move(session),
               .rewinds = all.rules().themes_restart_tracks},
              options.to);
  });
}

void set(Soundtracks& all, Order order, float volume, const Audience& to) {
  if (!std::isnan(volume)) all.order({.kind = order, .volume = std::clamp(volume, 0.0F, 1.0F)}, to);
}

}  // namespace

Result<void> Soundtrack::set_background(const Playlist& tracks, const MusicOptions& options) {
  return start(*all_, Order::set_background, Kind::background, tracks, options);
}

void Soundtrack::clear_background(const Audience& to) {
  all_->order({Order::clear_background}, to);
}

Result<void> Soundtrack::play(const Playlist& tracks, const MusicOptions& options) {
  return start(*all_, Order::play, all_->rules().lists_repeat ? Kind::repeating_list : Kind::list,
               tracks, options);
}

Result<void> Soundtrack::play_theme(const Playlist& tracks, const MusicOptions& options) {
  return start(*all_, Order::play_theme, Kind::theme, tracks, options);
}

void Soundtrack::end_theme(const Audience& to) { all_->order({Order::end_theme}, to); }

void Soundtrack::stop(bool fade, const Audience& to) {
  all_->order({.kind = Order::stop,
               .amount = fade ? protocol::to_duration(all_->rules().stop_fade) : Time{0}},
              to);
}

void Soundtrack::resume(const Audience& to) { all_->order({Order::resume}, to); }

void Soundtrack::set_volume(float volume, const Audience& to) {
  set(*all_, Order::set_volume, volume, to);
}

void Soundtrack::set_theme_volume(float volume, const Audience& to) {
  set(*all_, Order::set_theme_volume, volume, to);
}

void Soundtrack::seek(Time position, const Audience& to) {
  all_->order({.kind = Order::seek, .amount = protocol::to_duration(position)}, to);
}

void Soundtrack::seek_theme(Time position, const Audience& to) {
  all_->order({.kind = Order::seek_theme, .amount = protocol::to_duration(position)}, to);
}

std::optional<Soundtrack::Status> Soundtrack::status(PlayerId player) const {
  const protocol::MusicState state = all_->state_of(player);
  const protocol::MusicSession* const session = state.current();
  if (session == nullptr) return std::nullopt;
  return Status{session->track(), session->at.position, state.theme.has_value(), session->stopped};
}

void Soundtrack::forget(PlayerId player) { all_->forget(player); }

}  // namespace earshot

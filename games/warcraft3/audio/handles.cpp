#include "warcraft3/audio/handles.hpp"

#include <fmt/format.h>

namespace earshot::warcraft3::handles {
namespace {

using namespace std::chrono_literals;

constexpr Time shortest_restart = 100ms;
constexpr float speed_of_sound = 343 * space.units_per_metre;
constexpr std::size_t most_areas = 1024;

bool loops(const SoundSettings& settings) {
  return (settings.parameters.flags & looping) != 0 || !settings.areas.empty();
}

/// A rate is in steps of volume a second.
Time fade_time(const SoundSettings& settings, int rate) {
  if (rate <= 0) return Time{0};
  return std::chrono::round<Time>(Seconds{1.0 * settings.parameters.volume / rate});
}

Time position_of(const Run& run, float pitch, Time now) {
  return run.position + std::chrono::round<Time>(Seconds{now - run.since} * pitch);
}

/// The length of the sound's file or longest variant, or else the length that the script recorded.
Time true_length(Game& game, const ScriptSound& sound) {
  std::optional<Time> longest;
  for (const std::string& name : sound.files) {
    if (const auto& file = game.files.find(name))
      longest = std::max(longest.value_or(Time{0}), file->length);
  }
  return longest.value_or(sound.recorded_ms.value_or(0) * 1ms);
}

bool has_ended(Game& game, const ScriptSound& sound, const SoundView& view) {
  if (!view.run) return true;
  const float pitch = pitch_of(view.settings.parameters, 0);
  return !loops(view.settings) &&
         position_of(*view.run, pitch, game.state.clock) >= true_length(game, sound);
}

const SoundView& view_for(const ScriptSound& sound, Scope scope) {
  const auto own = scope ? sound.views.find(*scope) : sound.views.end();
  return own != sound.views.end() ? own->second : sound.common;
}

/// Plays one script sound to one player.
class HandlePlayback {
 public:
  HandlePlayback(Game& game, const ScriptSound& sound, PlayerId player, SoundView& view)
      : game_{game},
        sound_{sound},
        player_{player},
        listener_{game.state.listeners[player]},
        voices_{game, player, listener_},
        settings_{view.settings},
        run_{view.run},
        fading_{view.fading} {}

  void silence(Time fade = Time{0}) {
    const SoundId voice = run_ ? std::exchange(run_->voice, {}) : SoundId{};
    if (fade == Time{0} || voice != SoundId{}) voices_.stop(std::exchange(fading_, voice));
    voices_.stop(voice, fade);
  }
  /// A sound that is being heard goes on with a new voice.
  void restart() {
    if (!run_ || !game_.server.is_playing(run_->voice)) return;
    silence();
    run_->is_due = true;
  }

  /// Starts, steers or cuts off its voice.
  void follow() {
    if (!run_ || !game_.server.place_of(player_)) return;
    const SoundParameters& own = settings_.parameters;
    // A sound that is played once stays where its unit last was.
    if (const auto there = settings_.unit ? game_.server.place_of(*settings_.unit) : std::nullopt)
      settings_.at = *there;
    const Vec3 at = place();
    const std::optional<Vec3> offset = voices_.offset_to(unit(), at);
    const bool is_placed = (own.flags & want_3d) != 0;
    if (is_placed && offset && std::abs(std::log(overreach(own, *offset) / run_->overreach)) > 0.1F)
      restart();
    if (!run_) return;
    if (!game_.server.is_playing(run_->voice)) {
      run_->voice = {};
      if (run_->is_due || loops(settings_)) ask_for_voice(*run_, at, offset);
      // Until the update, the script may yet move it into range.
      run_->is_due = run_->is_due && run_->is_new && run_->voice == SoundId{};
      return;
    }
    voices_.steer(run_->voice, own.volume, is_placed ? length(offset.value_or(Vec3{})) : 0);
    game_.server.set_pitch(run_->voice, pitch_of(own, run_->detune) * doppler(offset));
    if (!is_placed || !offset) return;
    game_.server.set_position(run_->voice, at);
    game_.server.set_direction(run_->voice, settings_.direction);
    // A little farther than it starts, so that it does not stutter at the edge.
    if (settings_.stops_out_of_range && own.cutoff > 0 && length(*offset) > own.cutoff * 1.02F)
      silence(loops(settings_) ? 250ms : 0ms);
  }

 private:
  [[nodiscard]] const std::string* file_name() const {
    const auto variant = static_cast<std::size_t>(run_ ? run_->variant : 0);
    return variant < sound_.files.size() ? &sound_.files[variant] : nullptr;
  }

  [[nodiscard]] std::optional<EntityId> unit() const {
    const bool is_gone = settings_.unit && !game_.server.place_of(*settings_.unit);
    return is_gone && !loops(settings_) ? std::nullopt : settings_.unit;
  }

  /// With areas, the nearest point of any.
  [[nodiscard]] Vec3 place() const {
    const Vec3 camera = game_.server.place_of(player_).value_or(Vec3{});
    std::optional<Vec3> nearest;
    for (const Area& area : settings_.areas) {
      const Vec3 half{std::abs(area.width) / 2, std::abs(area.height) / 2, 0};
      const Vec3 way = camera - area.centre;
      const Vec3 point = area.centre + Vec3{std::clamp(way.x, -half.x, half.x),
                                            std::clamp(way.y, -half.y, half.y), 0};
      if (!nearest || length(point - camera) < length(*nearest - camera)) nearest = point;
    }
    return nearest.value_or(settings_.at);
  }

  /// A velocity does not move a sound.
  [[nodiscard]] float doppler(std::optional<Vec3> offset) const {
    if ((settings_.parameters.flags & want_3d) == 0 || !offset || !(length(*offset) > 0)) return 1;
    const float away = dot(settings_.velocity, *offset) / length(*offset);
    return 1 / (1 + std::clamp(away / speed_of_sound, -0.5F, 1.0F));
  }

  void ask_for_voice(Run& run, Vec3 at, std::optional<Vec3> offset) {
    if (offset && is_cut_off(settings_.parameters, *offset)) return;
    const std::string* const name = file_name();
    const Result<SoundFile>* const file = name != nullptr ? &game_.files.find(*name) : nullptr;
    if (file == nullptr || !*file || (*file)->length <= Time{0}) return;
    const float pitch = pitch_of(settings_.parameters, run.detune);
    VoiceRequest request{
        .file = **file,
        .parameters = settings_.parameters,
        .variant = run.variant,
        .pitch = pitch * doppler(offset),
        .on = unit(),
        .at = at,
        .user = settings_.unit,
        .loops = loops(settings_),
        .offset = position_of(run, pitch, game_.state.clock),
        .fade_in = std::max(run.fade_in - (game_.state.clock - run.since), Time{0})};
    // Loops ask on every update, and equals would evict each other for ever.
    constexpr int evicts_equals = channel_full_preempt_oldest | list_full_preempt |
                                  list_full_preempt_oldest | duplicate_user_preempt;
    if (!run.is_due) request.parameters.flags &= static_cast<std::uint16_t>(~evicts_equals);
    if (request.loops) request.offset %= request.file.length;
    if (request.offset >= request.file.length) return;
    if (settings_.outside_volume < full_volume && length(settings_.direction) > 0) {
      request.cone = {settings_.direction, settings_.cone_inside, settings_.cone_outside,
                      static_cast<float>(settings_.outside_volume) / full_volume};
    }
    Time& last_start =
        listener_.script_starts.try_emplace(folded(*name), -shortest_restart).first->second;
    if (!run.has_sounded && game_.state.clock < last_start + shortest_restart) {
      run.is_due = false;
      return;
    }
    run.voice = voices_.start(request);
    run.overreach = overreach(settings_.parameters, offset.value_or(Vec3{}));
    if (run.voice != SoundId{} && !std::exchange(run.has_sounded, true))
      last_start = game_.state.clock;
  }

  Game& game_;
  const ScriptSound& sound_;
  PlayerId player_;
  Listener& listener_;
  PlayerVoices voices_;
  SoundSettings& settings_;
  std::optional<Run>& run_;
  SoundId& fading_;
};

/// A map may have thousands of units' and doodads' loops, most of them with no voice. So those ask
/// for one only four times a second, each at its own moment.
bool is_turn_of(const State& state, SoundHandle handle, Time passed) {
  constexpr Time period = 250ms;
  const auto number = static_cast<std::uint32_t>(handle);
  const Time shifted = state.clock + number % 250 * 1ms;
  return number <= state.last_handle || shifted / period != (shifted - passed) / period;
}

/// Visits each view in scope with its playback, which is null for the common view.
template <class Visit>
void for_each_view(const NativeCall& call, SoundHandle handle, const Visit& visit) {
  ScriptSound* const sound = find(call.game, handle);
  if (sound == nullptr) return;
  if (!call.scope) visit(*sound, sound->common, nullptr);
  for (auto& [player, view] : sound->views) {
    if (player != call.scope.value_or(player)) continue;
    HandlePlayback playback{call.game, *sound, player, view};
    visit(*sound, view, &playback);
  }
}

}  // namespace

SoundHandle create(Game& game, ScriptSound sound, bool for_script) {
  State& state = game.state;
  if (state.sounds.size() >= Audio::most_handles ||
      state.last_handle + 1 >= state.last_inner_handle) {
    game.files.report(
        {Errc::over_limit, fmt::format("the script holds {} sounds, which is the limit; "
                                       "free them with KillSoundWhenDone",
                                       Audio::most_handles)});
    return {};
  }
  for (const std::string& name : sound.files) game.files.read_ahead(name);
  for (const auto& [player, listener] : state.listeners) sound.views[player] = sound.common;
  const SoundHandle handle{for_script ? ++state.last_handle : --state.last_inner_handle};
  state.sounds.emplace(handle, std::move(sound));
  return handle;
}

ScriptSound from_row(const SoundRow* row, std::string_view label) {
  if (row == nullptr) return {.label = std::string{label}};
  return {.label = row->label,
          .files = row->files,
          .common = {.settings = {.parameters = row->parameters}}};
}

ScriptSound* find(Game& game, SoundHandle handle) {
  const auto found = game.state.sounds.find(handle);
  return found != game.state.sounds.end() && !found->second.is_dead ? &found->second : nullptr;
}

void change(const NativeCall& call, SoundHandle handle, Change kind,
            const std::function<void(SoundSettings&)>& edit) {
  for_each_view(call, handle,
                [&](const ScriptSound& /*sound*/, SoundView& view, HandlePlayback* playback) {
                  const float pitch = pitch_of(view.settings.parameters, 0);
                  edit(view.settings);
                  if (view.run && pitch != pitch_of(view.settings.parameters, 0)) {
                    view.run->position = position_of(*view.run, pitch, call.game.state.clock);
                    view.run->since = call.game.state.clock;
                    view.run->fade_in = Time{0};
                  }
                  if (playback != nullptr && kind == Change::restarts) playback->restart();
                });
}

void start(const NativeCall& call, SoundHandle handle, bool fades_in) {
  Game& game = call.game;
  const ScriptSound* const found = find(game, handle);
  if (found == nullptr) return;
  const Run run{.since = game.state.clock,
                .variant = game.dice.draw(found->files.size()),
                .detune = game.dice.detune()};
  if (!found->files.empty()) {
    (void)game.files.to_play(found->files[run.variant]);
  } else if (!found->label.empty()) {
    game.files.report(
        fail(Errc::not_found, fmt::format("{}: no sound table has this label", found->label))
            .value());
  }
  for_each_view(call, handle,
                [&](const ScriptSound& sound, SoundView& view, HandlePlayback* playback) {
                  if (!has_ended(game, sound, view)) return;
                  if (playback != nullptr) playback->silence();
                  view.run = run;
                  if (fades_in) view.run->fade_in = fade_time(view.settings, sound.fade_in_rate);
                  if (playback != nullptr) playback->follow();
                });
  game.state.active.insert(handle);
}

void stop(const NativeCall& call, SoundHandle handle, bool fades_out) {
  for_each_view(
      call, handle, [&](const ScriptSound& sound, SoundView& view, HandlePlayback* playback) {
        if (playback != nullptr)
          playback->silence(fades_out ? fade_time(view.settings, sound.fade_out_rate) : Time{0});
        view.run.reset();
      });
}

void seek(const NativeCall& call, SoundHandle handle, Time position) {
  for_each_view(call, handle,
                [&](const ScriptSound& sound, SoundView& view, HandlePlayback* playback) {
                  if (!view.run || has_ended(call.game, sound, view)) return;
                  view.run->since = call.game.state.clock;
                  view.run->position = std::max(position, Time{0});
                  view.run->is_new = true;
                  if (playback != nullptr) playback->restart();
                });
}

void kill_when_done(const NativeCall& call, SoundHandle handle) {
  ScriptSound* const sound = find(call.game, handle);
  // One player's branch of a script must not free what the others still use.
  if (sound == nullptr || (call.scope && call.scope != sound->creator)) return;
  sound->dies_when_done = true;
  call.game.state.active.insert(handle);
}

void stack(const NativeCall& call, SoundHandle handle, bool add, float width, float height) {
  const ScriptSound* const sound = find(call.game, handle);
  if (sound == nullptr) return;
  const SoundSettings& own = view_for(*sound, call.scope).settings;
  if (!add && own.areas == std::vector{Area{own.at, width, height}}) stop(call, handle, true);
  change(call, handle, own.areas.empty() ? Change::restarts : Change::steers,
         [&](SoundSettings& settings) {
           const Area area{settings.at, width, height};
           std::erase(settings.areas, area);
           if (add && settings.areas.size() < most_areas) settings.areas.push_back(area);
         });
  if (add) start(call, handle);
}

Time duration(Game& game, const ScriptSound& sound) {
  return sound.recorded_ms ? *sound.recorded_ms * 1ms : true_length(game, sound);
}

bool is_playing(const NativeCall& call, SoundHandle handle) {
  const ScriptSound* const sound = find(call.game, handle);
  return sound != nullptr && !has_ended(call.game, *sound, view_for(*sound, call.scope));
}

Time time_left(const NativeCall& call, SoundHandle handle) {
  if (!is_playing(call, handle)) return Time{0};
  const ScriptSound& sound = *find(call.game, handle);
  const SoundView& view = view_for(sound, call.scope);
  const Time length = true_length(call.game, sound);
  if (!view.run || length <= Time{0}) return Time{0};
  const float pitch = pitch_of(view.settings.parameters, 0);
  return std::chrono::round<Time>(
      Seconds{length - position_of(*view.run, pitch, call.game.state.clock) % length} / pitch);
}

void add_player(Game& game, PlayerId player) {
  for (auto& [handle, sound] : game.state.sounds) sound.views.try_emplace(player, sound.common);
}

void update(Game& game, std::optional<Time> passed) {
  game.state.clock += passed.value_or(Time{0});
  const auto begin = [&](SoundView& view) {
    if (passed && view.run && std::exchange(view.run->is_new, false))
      view.run->since = game.state.clock;
  };
  std::erase_if(game.state.active, [&](SoundHandle handle) {
    ScriptSound& sound = game.state.sounds[handle];
    const bool may_ask = is_turn_of(game.state, handle, passed.value_or(Time{0}));
    begin(sound.common);
    if (has_ended(game, sound, sound.common)) sound.common.run.reset();
    bool is_running = sound.common.run.has_value();
    sound.is_dead = sound.dies_when_done && !is_running;
    for (auto& [player, view] : sound.views) {
      begin(view);
      if (!view.run || has_ended(game, sound, view)) {
        view.run.reset();
      } else {
        if (may_ask || view.run->is_due || view.run->voice != SoundId{})
          HandlePlayback{game, sound, player, view}.follow();
        is_running = true;
      }
    }
    if (sound.is_dead && !is_running) game.state.sounds.erase(handle);
    return !is_running;
  });
}

}  // namespace earshot::warcraft3::handles

#include "warcraft3/audio/handles.hpp"
#include "warcraft3/audio/mix.hpp"
#include "warcraft3/audio/music.hpp"
#include "warcraft3/audio/replies.hpp"
#include "warcraft3/audio/units.hpp"
#include "warcraft3/data/deaths.hpp"

namespace earshot::warcraft3 {

struct Audio::Impl : Game {
  using Game::Game;

  [[nodiscard]] const Unit* unit(EntityId id) const {
    const auto found = state.units.find(id);
    return found != state.units.end() ? &found->second : nullptr;
  }

  [[nodiscard]] const SoundRow& death_of(const UnitType& type) {
    const auto [known, is_new] = deaths.try_emplace({type.sound, type.model, type.death});
    if (is_new) known->second = find_death(data, files, type);
    return known->second;
  }
  void silence(EntityId unit) {
    for (const UnitLoop loop : {UnitLoop::movement, UnitLoop::building, UnitLoop::idle})
      units::set_loop(*this, unit, loop, false);
    replies::forget_unit(*this, unit);
  }

  std::optional<Time> last_update;
  std::map<std::array<std::string, 3>, SoundRow> deaths;
};

Audio::Audio(Server& server, Data data, AudioOptions options)
    : impl_{std::make_unique<Impl>(server, std::move(data), std::move(options))} {}
Audio::Audio(Audio&& other) noexcept = default;
Audio& Audio::operator=(Audio&& other) noexcept = default;
Audio::~Audio() = default;

void Audio::set_player(PlayerId player, Race race) {
  const auto [place, is_new] =
      impl_->state.listeners.try_emplace(player, Listener{.mix = impl_->state.mix});
  place->second.race = race;
  if (!is_new) return;
  handles::add_player(*impl_, player);
  catch_up_music(*impl_, player, place->second);
  follow_time_of_day(*impl_);
}

void Audio::remove_player(PlayerId player) {
  const auto listener = impl_->state.listeners.extract(player);
  if (!listener) return;
  replies::abandon(*impl_, player, listener.mapped());
  for (const Voice& voice : listener.mapped().voices) impl_->server.stop(voice.id);
  for (auto& [handle, sound] : impl_->state.sounds) sound.views.erase(player);
  for (const SoundHandle ambience : listener.mapped().mix.ambience)
    free_if_unused(*impl_, ambience);
  withdraw_music(*impl_, player);
}

void Audio::update(Time now) {
  State& state = impl_->state;
  const Time passed = std::max(now - std::exchange(impl_->last_update, now).value_or(now), Time{0});
  state.real_clock += passed;
  for (auto& [id, listener] : state.listeners) {
    PlayerVoices{*impl_, id, listener}.forget_ended();
    replies::update(*impl_, id, listener);
    if (listener.mix.environment)
      impl_->server.set_environment(id, environment_named(*listener.mix.environment));
  }
  handles::update(*impl_, impl_->is_paused ? std::nullopt : std::optional{passed});
  replies::report(*impl_, now);
}

void Audio::set_paused(bool paused) {
  impl_->is_paused = paused;
  impl_->server.set_paused(paused);
}

void Audio::set_time_of_day(float hours) {
  const bool is_day = hours >= 6 && hours < 18;
  if (std::exchange(impl_->state.is_day, is_day) != is_day) follow_time_of_day(*impl_);
}

Value Audio::call(const Native& native, std::span<const Value> arguments,
                  std::optional<PlayerId> local) {
  return native.run({*impl_, local}, arguments);
}

void Audio::set_unit(EntityId unit, const UnitType& type, std::optional<PlayerId> owner) {
  Unit& own = impl_->state.units[unit];
  if (own.type.idle_loop != type.idle_loop) set_loop(unit, UnitLoop::idle, false);
  own.type = type;
  own.owner = owner;
  set_loop(unit, UnitLoop::idle, true);
}

void Audio::remove_unit(EntityId unit) {
  impl_->silence(unit);
  impl_->state.units.erase(unit);
}

Receipt Audio::select(PlayerId player, EntityId unit) {
  return replies::start(*impl_, player, unit, replies::Kind::what);
}

Receipt Audio::order(PlayerId player, EntityId unit) {
  return replies::start(*impl_, player, unit, replies::Kind::yes);
}

Receipt Audio::order_attack(PlayerId player, EntityId unit) {
  return replies::start(*impl_, player, unit, replies::Kind::yes_attack);
}

Receipt Audio::train(EntityId unit) {
  const Unit* const known = impl_->unit(unit);
  if (known == nullptr || !known->owner) return {};
  return replies::start(*impl_, *known->owner, unit, replies::Kind::ready);
}

void Audio::complete_construction(EntityId unit) {
  set_loop(unit, UnitLoop::building, false);
  if (const Unit* known = impl_->unit(unit); known != nullptr && known->owner)
    alert(*known->owner, "JobDoneSound");
}

void Audio::hit(EntityId attacker, EntityId target, int weapon) {
  const Unit* const from = impl_->unit(attacker);
  const Unit* const to = impl_->unit(target);
  if (from == nullptr || to == nullptr) return;
  units::play(*impl_, data().sound(from->type.weapons[weapon == 1 ? 1 : 0], to->type.armour),
              {.on = target});
}

void Audio::die(EntityId unit) {
  impl_->silence(unit);
  if (const Unit* known = impl_->unit(unit))
    units::play(*impl_, &impl_->death_of(known->type), {.on = unit});
}

void Audio::model_event(EntityId unit, std::string_view event) {
  units::play(*impl_, data().model_event(event), {.on = unit});
}

void Audio::set_loop(EntityId unit, UnitLoop loop, bool on) {
  units::set_loop(*impl_, unit, loop, on);
}

void Audio::command_error(PlayerId player, std::string_view error) {
  if (!units::alert(*impl_, player, error, "Sound")) play("InterfaceError", {.to = player});
}

void Audio::alert(PlayerId player, std::string_view key) { units::alert(*impl_, player, key); }

void Audio::play(std::string_view label, const Emitter& emitter) {
  units::play(*impl_, data().sound(label), emitter);
}

float Audio::group_volume(PlayerId player, VolumeGroup group) const {
  const auto index = static_cast<int>(group);
  return index >= 0 && index < group_count ? group_gain(mix_for({*impl_, player}), index) : 1;
}

std::vector<std::uint8_t> Audio::save() const { return write_state(impl_->state); }

Result<void> Audio::restore(std::span<const std::uint8_t> save) {
  return read_state(save).map([this](State saved) {
    for (const auto& [id, listener] : impl_->state.listeners)
      replies::abandon(*impl_, id, listener);
    // The host may hold ids from after the save, which must not be issued again.
    saved.last_reply = std::max(saved.last_reply, impl_->state.last_reply);
    const auto present = std::exchange(impl_->state, std::move(saved)).listeners;
    impl_->last_update.reset();
    for (const auto& [handle, sound] : impl_->state.sounds) {
      for (const std::string& name : sound.files) impl_->files.read_ahead(name);
    }
    for (const auto& [id, listener] : present) {
      if (listener.mix.environment) impl_->server.set_environment(id, environments::none);
      set_player(id, listener.race);
    }
  });
}

const Data& Audio::data() const { return impl_->data; }

}  // namespace earshot::warcraft3

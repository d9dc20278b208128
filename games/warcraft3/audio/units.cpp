#include "warcraft3/audio/units.hpp"

#include "warcraft3/audio/handles.hpp"

namespace earshot::warcraft3::units {
namespace {

using namespace std::chrono_literals;

constexpr int whats_before_pissed = 3, attacks_to_a_warcry = 10;
constexpr Time pause_after_reply = 250ms;

/// How long it lasts, if it was given a voice.
std::optional<Time> play_for(Game& game, PlayerId player, Listener& listener, const SoundRow& row,
                             int variant, float detune, const Emitter& emitter,
                             std::optional<EntityId> user) {
  const SoundFile* const file = game.files.to_play(row.files[variant]);
  if (file == nullptr) return std::nullopt;
  SoundParameters parameters = row.parameters;
  if (!emitter.on && !emitter.at) parameters.flags &= static_cast<std::uint16_t>(~want_3d);
  const float pitch = pitch_of(parameters, detune);
  const SoundId voice =
      PlayerVoices{game, player, listener}.start({.file = *file,
                                                  .parameters = parameters,
                                                  .pitch = pitch,
                                                  .on = emitter.at ? std::nullopt : emitter.on,
                                                  .at = emitter.at.value_or(Vec3{}),
                                                  .user = user});
  if (voice == SoundId{}) return std::nullopt;
  return std::chrono::round<Time>(Seconds{file->length} / pitch);
}

/// Picks any variant but the one played last, if there is a choice.
int next_variant(Game& game, const Listener& listener, const SoundRow& row) {
  const auto last = listener.last_variants.find(row.label);
  if (last == listener.last_variants.end() || row.files.size() == 1)
    return game.draw(row.files.size());
  const int drawn = game.draw(row.files.size() - 1);
  return drawn < last->second ? drawn : drawn + 1;
}

}  // namespace

void play(Game& game, const SoundRow* row, const Emitter& emitter) {
  if (row == nullptr || row->files.empty()) return;
  const int variant = game.draw(row->files.size());
  const float detune = game.draw_detune();
  // A unit's footsteps and blows must not block its replies, so a voice gets a user only if its
  // row's flags limit the sounds of one user.
  const bool has_user =
      (row->parameters.flags & (no_duplicate_users | duplicate_user_preempt)) != 0;
  game.for_each_listener(emitter.to, [&](PlayerId id, Listener& listener) {
    play_for(game, id, listener, *row, variant, detune, emitter,
             has_user ? emitter.on : std::nullopt);
  });
}

bool alert(Game& game, PlayerId player, std::string_view key, std::string_view suffix) {
  const auto listener = game.state.listeners.find(player);
  if (listener == game.state.listeners.end()) return false;
  const auto label = game.data.skin(listener->second.race, key, suffix);
  if (label) play(game, game.data.sound(*label), {.to = player});
  return label.has_value();
}

void reply(Game& game, PlayerId player, EntityId unit, Reply kind) {
  const auto known = game.state.units.find(unit);
  const auto found = game.state.listeners.find(player);
  if (known == game.state.units.end() || found == game.state.listeners.end()) return;
  Listener& listener = found->second;
  if (kind != Reply::ready && (kind != Reply::what || listener.selected != unit))
    listener.selections = 0;
  if (kind == Reply::what) listener.selected = unit;
  std::erase_if(listener.quiet_until,
                [&](const auto& each) { return each.second <= game.state.clock; });
  if (listener.quiet_until.contains(unit)) return;

  const auto row_for = [&](std::string_view suffix) {
    const SoundRow* const row = game.data.sound(known->second.type.sound, suffix);
    return row != nullptr && !row->files.empty() ? row : nullptr;
  };
  constexpr std::array suffixes{"What", "Yes", "YesAttack", "Ready"};
  const SoundRow* row = row_for(suffixes[static_cast<std::size_t>(kind)]);
  if (const SoundRow* warcry = row_for("Warcry");
      warcry != nullptr && kind == Reply::yes_attack && game.draw(attacks_to_a_warcry) == 0)
    row = warcry;
  const SoundRow* const pissed = row_for("Pissed");
  const int round =
      whats_before_pissed + (pissed != nullptr ? static_cast<int>(pissed->files.size()) : 0);
  const int turn = std::max(listener.selections, 0) % round;
  const bool is_pissed = kind == Reply::what && turn >= whats_before_pissed;
  if (is_pissed) row = pissed;
  if (row == nullptr) return;

  const int variant = is_pissed ? turn - whats_before_pissed : next_variant(game, listener, *row);
  const auto lasts =
      play_for(game, player, listener, *row, variant, game.draw_detune(), {.on = unit}, unit);
  if (!lasts) return;
  listener.last_variants[row->label] = variant;
  listener.quiet_until[unit] = game.state.clock + *lasts + pause_after_reply;
  if (kind == Reply::what) listener.selections = turn + 1;
}

void set_loop(Game& game, EntityId unit, UnitLoop loop, bool on) {
  const auto known = game.state.units.find(unit);
  if (known == game.state.units.end()) return;
  const bool is_movement = loop == UnitLoop::movement;
  SoundHandle& handle = known->second.loops[is_movement ? 0 : 1];
  const NativeCall call{game, {}};
  if (!on) {
    handles::stop(call, handle, true);
    handles::kill_when_done(call, std::exchange(handle, {}));
    return;
  }
  const UnitType& type = known->second.type;
  const SoundRow* const row =
      game.data.sound(is_movement ? type.movement_loop : type.building_loop);
  if (row == nullptr || handle != SoundHandle{}) return;
  constexpr int fade_rate = 512;
  ScriptSound sound = handles::from_row(row, {});
  sound.fade_in_rate = sound.fade_out_rate = fade_rate;
  SoundSettings& settings = sound.common.settings;
  settings.parameters.flags |= looping | want_3d;
  settings.stops_out_of_range = true;
  settings.unit = unit;
  handle = handles::create(game, std::move(sound), false);
  handles::start(call, handle, true);
}

}  // namespace earshot::warcraft3::units

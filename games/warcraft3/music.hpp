#pragma once

// The music, and the rest of the mix.

#include "game.hpp"

namespace earshot::warcraft3 {

/// Each player's own skin decides what the command's text means.
void command_music(const NativeCall& call, const MusicCommand& command);
/// Gives a new player the music that is playing for everyone.
void catch_up_music(Game& game, PlayerId player, Listener& listener);

void change_mix(const NativeCall& call, const std::function<void(Mix&)>& edit);
/// Sets the server's volumes by the player's mix.
void apply_mix(Game& game, PlayerId player, Listener& listener);

[[nodiscard]] Environment environment_named(std::string_view name);

void set_ambience(const NativeCall& call, bool by_day, std::string_view label);
/// Starts each player's ambience for the time of day, and stops the other.
void follow_time_of_day(Game& game);

}  // namespace earshot::warcraft3

#pragma once

// The arguments that the server's sounds and a client's own sounds share.

#include "scene/lua/lua_call.hpp"

namespace earshot::apps {

/// The entity of a player, or an entity itself.
[[nodiscard]] EntityId read_carrier(const Call& call, const Value& value);
[[nodiscard]] std::vector<PlayerId> read_players(const Value& value, std::string_view wanted);
[[nodiscard]] std::vector<Parameter> read_parameters(const Call& call, const Value& table);
[[nodiscard]] SoundOptions read_sound_options(const Call& call, const Value& options);
/// Reads the options of `set`, except for `jump`.
[[nodiscard]] SteerOrder read_changes(const Call& call, const Value& options, bool has_point,
                                      bool has_cone);
/// Reads the option `fade`.
[[nodiscard]] Time read_fade(const Value& options);
[[nodiscard]] StopAllOrder read_stop_all(const Call& call, const Value& options);
[[nodiscard]] float read_time_scale(const Call& call, int index);
/// A name that no file can have costs one sound, as a missing file does. Other errors are mistakes.
void report_or_raise(const Call& call, const Error& error);

}  // namespace earshot::apps

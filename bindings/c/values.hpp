#pragma once

// The C API's handles, and its values as C++ has them.

#include <filesystem>

#include "earshot/server.hpp"
#include "struct_size.hpp"

// NOLINTBEGIN(readability-identifier-naming): the C API's names.
struct earshot_mounts {
  earshot::Mounts object;
};

struct earshot_server {
  earshot::Server object;
  earshot::Mounts mounts;
  std::function<void(const earshot::Error&)> on_problem;
  earshot::c::ReentryGuard reentry;
};

struct earshot_song {
  std::shared_ptr<const earshot::Song> object;
  std::string title, repairs;
  std::vector<std::string> names;
};
// NOLINTEND(readability-identifier-naming)

namespace earshot::c {

[[nodiscard]] inline Vec3 from_c(earshot_vec3 v) { return {v.x, v.y, v.z}; }
[[nodiscard]] inline earshot_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
[[nodiscard]] inline std::optional<Vec3> from_c(const earshot_vec3* v) {
  return v != nullptr ? std::optional{from_c(*v)} : std::nullopt;
}
[[nodiscard]] inline Space from_c(const earshot_space& space) {
  return {space.units_per_metre, from_c(space.right), from_c(space.ahead), from_c(space.up)};
}
[[nodiscard]] inline earshot_space to_c(const Space& space) {
  return {space.units_per_metre, to_c(space.right), to_c(space.ahead), to_c(space.up)};
}
[[nodiscard]] inline Mounts from_c(const earshot_mounts* mounts) {
  return mounts != nullptr ? mounts->object : Mounts{};
}

template <class Id>
std::optional<Id> maybe(earshot_id id) {
  return id != EARSHOT_NONE ? std::optional{Id{id}} : std::nullopt;
}

template <class Tag>
std::uint64_t to_c(Handle<Tag> handle) {
  return std::uint64_t{handle.generation} << 32 | handle.slot;
}
template <class Id>
Id handle_of(std::uint64_t number) {
  return {static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32)};
}

/// Looks up a bus on a server or a client.
template <class Half>
Result<void> find_bus(const Half& half, const char* name, std::uint8_t* bus) {
  std::uint8_t& number = cleared(bus, "bus");
  const std::optional<Bus> found = half.bus(text(name, "name"));
  if (!found) return fail(Errc::not_found, "no bus is named " + printable(name));
  number = static_cast<std::uint8_t>(*found);
  return {};
}

[[nodiscard]] Audience from_c(const earshot_audience* audience);
[[nodiscard]] SoundOptions from_c(const earshot_sound_options* options);
[[nodiscard]] Playlist playlist_of(const char* const* tracks, std::size_t count);
[[nodiscard]] std::filesystem::path path_of(std::string_view utf8);
[[nodiscard]] std::function<void(const Error&)> reporter(earshot_on_problem report, void* user);
[[nodiscard]] OcclusionTest occlusion_of(earshot_occlusion_test test, void* user,
                                         const ReentryGuard& reentry);
[[nodiscard]] earshot_bytes copy_for_caller(std::span<const std::uint8_t> bytes);

}  // namespace earshot::c

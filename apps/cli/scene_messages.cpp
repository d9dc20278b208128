#include "scene_messages.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<earshot::Time> {
  static void to_json(json& to, earshot::Time time) { to = time.count(); }
  static void from_json(const json& from, earshot::Time& time) {
    constexpr double farthest = 0x1p53;
    time = earshot::Time{
        static_cast<std::int64_t>(std::clamp(from.get<double>(), -farthest, farthest))};
  }
};

namespace earshot {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlaybackRules, voices, voices_per_sound, doppler)

namespace cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Move<Vec3>, from, to, depart, arrive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Move<float>, from, to, depart, arrive)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pose, since, place, facing, present)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Welcome, rules, is_guest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SceneEnd, time)

std::string write_message(const SceneMessage& message) {
  return std::visit(
      [&](const auto& each) { return nlohmann::json::array({message.index(), each}).dump(); },
      message);
}

Result<SceneMessage> read_message(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at(0) == 0) return json.at(1).get<Welcome>();
    if (json.at(0) == 1) return json.at(1).get<Pose>();
    return json.at(1).get<SceneEnd>();
  } catch (const nlohmann::json::exception&) {
    return fail(Errc::bad_packet, "the server sent a message that `earshot serve` would not");
  }
}

}  // namespace cli
}  // namespace earshot

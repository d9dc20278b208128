// Chooses what a player is sent when their rate has no room for all of their news.
//
// The quieter a sound, the fuller the connection's token bucket must be for it to be sent. So the
// bucket settles at the level where just the loudest sounds that fit get through.

#include <algorithm>
#include <bit>
#include <cmath>

#include "server/effects_news.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

// The bucket's levels: stops may overdraw it, sounds use most of it, and spare copies only the top.
constexpr float stop_fullness = -0.5F, spare_fullness = 0.7F;
constexpr float decibel_range = 60;
constexpr std::size_t usual_message_size = 10;

// A longer one-shot waits for room, as a loop does, and is joined at its true point.
constexpr Time longest_brief_sound = 5s;
// By then a client would drop a short sound, and would have missed the attack of any other.
constexpr Time latest_start = 350ms;

bool is_brief(const Effect& effect) {
  return !effect.traits.loops() &&
         (effect.length_is_assumed || effect.length <= longest_brief_sound);
}

/// From 0 for a sound at full level to 1 for the faintest.
float faintness(float gain) {
  return std::clamp(-20 * std::log10(std::max(gain, 1e-6F)) / decibel_range, 0.0F, 1.0F);
}

}  // namespace

float EffectsNews::ration(WorldEffects& world, const Connection& connection, Vec3 listener) {
  ++rationed_ticks_;
  // Where packets are lost at random, a loud sound's spare copy is worth more than a faint sound.
  // It saves the sound's energy as often as the copies before it are lost.
  const auto loss = static_cast<float>(connection.rate().random_loss());
  const float spare_faintness = loss > 0.04F ? faintness(std::sqrt(loss)) : 1;
  std::vector<float> levels;
  for (News& news : news_) {
    if (news.due == Attempts::Due::no) continue;
    float faint = 0;
    if (news.kind <= Kind::muffle && news.priority <= 0) {
      const std::uint32_t slot = news.heard.slot;
      const Effect& effect = world.effect(slot);
      float gain =
          audibility(effect, world.status(slot), listener) * news.heard.muffle.gain.value();
      if (news.priority < 0) gain /= 10;
      // What waits takes turns at counting for more, or a faint loop would never move or fade.
      if (!news.is_start || !is_brief(effect)) {
        const int turn = std::countr_zero((news.heard.ticket + rationed_ticks_) | 64);
        gain = std::ldexp(std::max(gain, 0.01F), turn);
      }
      faint = faintness(gain);
    }
    if (news.due == Attempts::Due::spare) {
      faint += spare_faintness * static_cast<float>(news.attempts.count());
      news.least_fullness = spare_fullness * std::min(faint, 1 + (faint - 1) / 8);
    } else if (news.kind > Kind::muffle) {
      news.least_fullness = stop_fullness;
    } else {
      news.least_fullness = news.priority > 0 ? stop_fullness / 2 : spare_fullness * faint;
    }
    levels.push_back(news.least_fullness);
  }

  // Messages are written in their own order, which codes shorter than this one.
  std::ranges::sort(levels);
  double fullness = connection.fullness();
  float most = stop_fullness;
  for (const float level : levels) {
    if (level >= fullness) break;
    most = level;
    fullness -= connection.rate().share_of(usual_message_size);
  }
  return most;
}

bool EffectsNews::is_given_up(const News& news, const WorldEffects& world, bool has_room,
                              Time now) {
  if (!news.is_start || news.due != Attempts::Due::needed) return false;
  const Effect& effect = world.effect(news.heard.slot);
  if (!is_brief(effect) || now < effect.began) return false;
  if (news.attempts.was_sent()) return now - effect.began > latest_start;
  return !has_room && (news.priority <= 0 || now - effect.began > latest_start);
}

}  // namespace earshot

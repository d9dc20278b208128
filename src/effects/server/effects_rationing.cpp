// Chooses what a player is sent when their rate has no room for all of their outbox.
//
// The quieter a sound, the fuller the connection's token bucket must be for it to be sent. So the
// bucket settles at the level where just the loudest sounds that fit get through.

#include <algorithm>
#include <bit>
#include <cmath>

#include "effects/server/effects_outbox.hpp"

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
// As `PlaybackRules::long_sound` is by default.
constexpr Time shortest_joined_sound = 1s;

bool is_brief(const Effect& effect) {
  return !effect.traits.loops() &&
         (effect.length_is_assumed || effect.length <= longest_brief_sound);
}

float heard_gain(const HeardEffect& heard, EffectStore& store, const Places& listener, Time now) {
  return audibility(store.effect(heard.slot), store.status(heard.slot), listener, now) *
         heard.muffle.gain.value();
}

/// From 0 for a sound at full level to 1 for the faintest.
float faintness(float gain) {
  return std::clamp(-20 * std::log10(std::max(gain, 1e-6F)) / decibel_range, 0.0F, 1.0F);
}

}  // namespace

float EffectsOutbox::ration(EffectStore& store, const Connection& connection,
                            const Places& listener, Time now) {
  ++rationed_ticks_;
  // Where packets are lost at random, a loud sound's spare copy is worth more than a faint sound.
  // It saves the sound's energy as often as the copies before it are lost.
  const auto loss = static_cast<float>(connection.rate().random_loss());
  const float spare_faintness = loss > 0.04F ? faintness(std::sqrt(loss)) : 1;
  std::vector<float> levels;
  for (Item& item : items_) {
    if (item.due == ResendState::Due::no) continue;
    float faint = 0;
    if (item.kind <= Kind::muffle && item.priority <= 0) {
      const Effect& effect = store.effect(item.heard.slot);
      float gain = heard_gain(item.heard, store, listener, now);
      if (item.priority < 0) gain /= 10;
      // What waits takes turns at counting for more, or a faint loop would never move or fade.
      if (!item.is_start || !is_brief(effect)) {
        const int turn = std::countr_zero((item.heard.net_id + rationed_ticks_) | 64);
        gain = std::ldexp(std::max(gain, 0.01F), turn);
      }
      faint = faintness(gain);
    }
    if (item.due == ResendState::Due::spare) {
      faint += spare_faintness * static_cast<float>(item.resends.count());
      item.least_fullness = spare_fullness * std::min(faint, 1 + (faint - 1) / 8);
    } else if (item.kind > Kind::muffle) {
      item.least_fullness = stop_fullness;
    } else {
      item.least_fullness = item.priority > 0 ? stop_fullness / 2 : spare_fullness * faint;
    }
    levels.push_back(item.least_fullness);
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

std::optional<Fate> EffectsOutbox::reason_to_give_up(const Item& item, const EffectStore& store,
                                                     bool has_room, Time now) {
  if (!item.is_start || item.due != ResendState::Due::needed) return std::nullopt;
  const Effect& effect = store.effect(item.heard.slot);
  if (!is_brief(effect) || now < effect.began) return std::nullopt;
  const bool is_late = !item.heard.again && now - effect.anchor.time > latest_start;
  if (!has_room && item.priority <= 0 && (is_late || !item.resends.was_sent()))
    return Fate::over_the_rate;
  const bool joins_late = effect.timeline().time_to_play(effect.length) >= shortest_joined_sound;
  if (!is_late || joins_late) return std::nullopt;
  return has_room ? Fate::too_late : Fate::over_the_rate;
}

// A player who joins a crowded world needs thousands of sounds before their link is measured. As in
// TCP's slow start, the window grows with each one that arrives, and shrinks with each that is
// lost.
void EffectsOutbox::pace_backlog(EffectStore& store, const Places& listener, Time now) {
  constexpr std::ptrdiff_t min_window = 128;  // About one packet.
  if (std::ssize(items_) <= min_window) {
    backlog_window_ = 2 * min_window;
    return;
  }
  std::ptrdiff_t in_flight = 0;
  std::vector<std::pair<std::pair<int, float>, Item*>> waiting;
  for (Item& item : items_) {
    if (!item.is_start) continue;
    const Effect& effect = store.effect(item.heard.slot);
    if (now - effect.began <= latest_start) continue;
    item.is_paced = true;
    if (item.due == ResendState::Due::needed) {
      waiting.push_back({{item.priority, heard_gain(item.heard, store, listener, now)}, &item});
    } else {
      item.due = ResendState::Due::no;
      ++in_flight;
    }
  }
  const auto held = waiting.begin() +
                    std::clamp<std::ptrdiff_t>(backlog_window_ - in_flight, 0, std::ssize(waiting));
  std::ranges::nth_element(waiting, held, std::greater{},
                           [](const auto& each) { return each.first; });
  const auto resent = std::count_if(
      waiting.begin(), held, [](const auto& each) { return each.second->resends.was_sent(); });
  backlog_window_ = std::max(backlog_window_ - resent, min_window);
  for (const auto& [rank, item] : std::span{held, waiting.end()}) item->due = ResendState::Due::no;
}

}  // namespace earshot

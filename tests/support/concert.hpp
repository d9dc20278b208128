#pragma once

#include <gmock/gmock.h>

#include "support/game.hpp"
#include "support/songs.hpp"
#include "support/tone_bank.hpp"

namespace earshot::test {

inline const Bank& tones() {
  static const Bank bank = tone_bank(std::make_shared<MemoryFiles>());
  return bank;
}

/// In each ear, of a note at the usual velocity and volume, from close by.
inline const double near_level = usual_tone_level;

inline std::shared_ptr<const Song> shared(Song song) {
  return std::make_shared<Song>(std::move(song));
}
inline std::shared_ptr<const Song> drone(int key, double seconds = 60) {
  return shared(song_of({note(0, seconds, key)}, held_tone));
}

/// A game whose players may perform, on `tones`.
class Concert : public Game {
 public:
  explicit Concert(ServerOptions options = {.performances = {.allowed = true}}, Time start = 0s)
      : Game{std::move(options), start} {}

  Player& enter(Vec3 at = {}, const LinkConditions& link = {}) {
    const auto id = static_cast<PlayerId>(entered_++);
    return join({.at = at,
                 .link = link,
                 .client = {.loading = Loading::in_step,
                            .bank = tones(),
                            .on_note = [this, id](const NoteEvent& event) {
                              heard[id].emplace_back(event, now());
                            }}});
  }
  void put(Player& player, Vec3 at) const {
    server->place_player(player.id, at);
    player.client->set_listener({.at = at});
  }
  [[nodiscard]] Performances host() const { return server->performances(); }

  /// Of the key's tone, in what the player has played over the last tenth of a second.
  [[nodiscard]] double level(const Player& player, double key) const {
    return fit_tone(player.left_by_the_clock(now() - 110ms, now() - 10ms), hertz_of(key)).level;
  }
  /// When the player's song begins, on the server's clock.
  [[nodiscard]] Time start_of(const Player& player) const {
    return host().find(player.id).value().playing.value().began;
  }
  [[nodiscard]] std::ptrdiff_t notes_begun(const Player& listener) {
    return std::ranges::count_if(heard[listener.id],
                                 [](const auto& each) { return each.first.on; });
  }

  std::map<PlayerId, std::vector<std::pair<NoteEvent, Time>>> heard;

 private:
  int entered_ = 0;
};

inline auto is_near_level(double share = 1) {
  return testing::DoubleNear(near_level * share, 0.06 * near_level * share);
}
inline auto is_silent() { return testing::Lt(near_level / 50); }

}  // namespace earshot::test

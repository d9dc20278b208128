#include "performance/client/performance_link.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_musicians = 262'144;
/// The server acknowledges at its next tick.
constexpr Time answering_time = 100ms;
constexpr Time early_repeat = 5ms;

}  // namespace

void PerformanceLink::say_hello(const MusicianVersion& version) {
  if (std::exchange(version_, version) != version) request(protocol::Hello{version});
}

void PerformanceLink::introduce() {
  if (!version_) say_hello({});
}

void PerformanceLink::flush() {
  if (!clock().offset()) return;
  for (const protocol::Request& each : std::exchange(state_.requests, {}))
    server_.send_reliably(each);
  state_.channel.flush(
      output_time(),
      protocol::in_threes(server_.server_time().latest_round_trip() + answering_time, early_repeat),
      wire_, [this](Packet packet) { server_.send(Delivery::unreliable, packet); });
}

void PerformanceLink::reset() {
  state_ = {};
  if (version_) request(protocol::Hello{*version_});
}

void PerformanceLink::handle(const protocol::RegistryUpdate& digest) {
  auto& known = digest.is_answer ? state_.answers : state_.musicians;
  if (digest.afresh) known.clear();
  for (auto [musician, gone] : digest.listings) {
    known.erase(musician.player);
    if (gone || known.size() == most_musicians) continue;
    musician.version.text = printable(musician.version.text);
    if (musician.playing) musician.playing->title = printable(musician.playing->title);
    known.emplace(musician.player, std::move(musician));
  }
}

std::optional<Time> PerformanceLink::heard_time() const {
  const std::optional<Time> offset = clock().offset();
  return offset ? std::optional{output_time() + *offset} : std::nullopt;
}

std::optional<Time> PerformanceLink::server_time() const {
  return clock().offset() ? std::optional{output_time() + server_.server_time().lead()}
                          : std::nullopt;
}

std::optional<Time> PerformanceLink::song_time() const {
  return clock().offset() ? std::optional{output_time() + state_.song_offset} : std::nullopt;
}

void PerformanceLink::follow_clock(Time elapsed, bool has_songs) {
  // If a song were any farther ahead, it would run out of notes.
  constexpr Time longest_gap = 2s;
  const Time gap = clock().offset().value_or(Time{0}) - state_.song_offset;
  const double tempo_change = std::clamp(std::abs(Seconds{gap} / 25s), 0.003, 0.02);
  const auto step = std::chrono::ceil<Time>(elapsed * tempo_change);
  const bool jumps = !has_songs || std::chrono::abs(gap) > longest_gap;
  state_.song_offset += jumps ? gap : std::clamp(gap, -step, step);
}

}  // namespace earshot

#include "performance/client/performance_client.hpp"

#include "core/overloaded.hpp"

namespace earshot {

Result<void> PerformanceClient::handle(const protocol::PerformancePacket& packet) {
  Result<void> outcome;
  link.channel().handle(packet, [&](const protocol::PerformanceMessage& message) {
    if (const auto* cue = std::get_if<protocol::Cue>(&message.payload)) {
      streamer.handle(message.net_id, *cue);
      return true;
    }
    const Result<bool> accepted = player.handle(message);
    if (!accepted) outcome = fail(accepted.error());
    return accepted.value_or(true);
  });
  return outcome;
}

void PerformanceClient::handle(const protocol::Notice& notice) {
  std::visit(Overloaded{[this](const protocol::SongStopped& halt) { streamer.handle(halt); },
                        [this](const auto& other) { link.handle(other); }},
             notice);
}

void PerformanceClient::update(const Listeners& listeners) {
  sampler.library.update();
  songs.update();
  streamer.update();
  live.update();
  player.update(listeners);
  link.flush();
}

void PerformanceClient::tell_notes() {
  for (const NoteEvent& event : std::exchange(sampler.events, {})) {
    if (on_note_) on_note_(event);
  }
}

void PerformanceClient::disconnect() {
  player.clear();
  streamer.reset();
  live.reset();
  link.reset();
}

}  // namespace earshot

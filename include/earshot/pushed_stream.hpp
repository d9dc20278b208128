#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "earshot/client_sounds.hpp"
#include "earshot/time.hpp"

namespace earshot {

/// The audio that the host will push, for `Client::play_stream`.
struct StreamFormat {
  static constexpr Time longest_capacity = std::chrono::seconds{60};

  int rate = 48'000;  ///< In Hz, from 1 to `AudioInfo::max_rate`.
  /// From 1 to `AudioInfo::max_channels`. More than two are in WAV's order, and are mixed down.
  int channels = 1;
  /// How much audio can be queued. It must be above 0, and at most `longest_capacity`.
  Time capacity = std::chrono::seconds{1};
  /// How much audio must be queued before the sound starts, and before it goes on after an
  /// underrun. It is from 0 to `capacity`, and absorbs pushes that come unevenly.
  Time prebuffer{0};
};

/// Feeds a sound with samples that the host makes while it plays. One thread at a time may call
/// `push`, and any thread may call the other functions. None of them allocates, locks or waits. A
/// stream may outlive its client.
///
///     auto radio = client.play_stream({.rate = 22'050}, {.at = shelf});
///     if (!radio) return print_problem(radio.error());
///     radio->push(samples);  // Whenever there are more.
class PushedStream {
 public:
  /// The stream that is moved from may only be assigned to or destroyed.
  PushedStream(PushedStream&& other) noexcept;
  /// Calls `finish` for the stream that is replaced.
  PushedStream& operator=(PushedStream&& other) noexcept;
  /// Calls `finish`, so what is queued still plays.
  ~PushedStream();

  /// Returns the handle with which the client steers, pauses and stops the sound.
  [[nodiscard]] ClientSoundId sound() const;

  /// Queues interleaved samples, and returns how many frames it took: as many whole frames as there
  /// is `room` for. Samples that are not finite are played as silence.
  std::size_t push(std::span<const float> interleaved) noexcept;
  /// Returns how many frames `push` would take now. That is 0 once `is_open` is false.
  [[nodiscard]] std::size_t room() const noexcept;
  /// Ends the sound after the frames that are queued.
  void finish() noexcept;
  /// Returns false after `finish`, and once the sound has been stopped and has ended.
  [[nodiscard]] bool is_open() const noexcept;

  /// Returns how many frames have been pushed and not yet heard.
  [[nodiscard]] std::uint64_t frames_queued() const noexcept;
  /// Returns how many pushed frames have been mixed, or have passed while the sound was inaudible.
  [[nodiscard]] std::uint64_t frames_heard() const noexcept;
  /// Returns how often the queue has run dry between the first frame and `finish`.
  [[nodiscard]] std::uint64_t underruns() const noexcept;

 private:
  friend class Client;
  struct State;
  explicit PushedStream(std::shared_ptr<State> state);
  std::shared_ptr<State> state_;
};

}  // namespace earshot

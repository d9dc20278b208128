#pragma once

#include <thread>

#include "earshot/client.hpp"
#include "support/allocations.hpp"
#include "support/songs.hpp"
#include "support/tone_bank.hpp"

namespace earshot::test {

/// A client with no server, and all that it has played.
class RecitalTest : public testing::Test {
 protected:
  SongPlayer songs() {
    if (!client) {
      options.send = [](Delivery, Packet) {};
      options.on_problem = [this](const Error& problem) { problems.push_back(problem); };
      options.on_note = [this](const NoteEvent& event) { events.emplace_back(event, elapsed()); };
      client = std::make_unique<Client>(Client::create(options).value());
    }
    return client->songs();
  }

  SongId play(Song song, const SongOptions& how = {}) {
    return songs().play(std::make_shared<Song>(std::move(song)), how).value();
  }

  /// Goes on until `seconds` have been played in all.
  void run_to(double seconds) {
    for (Signal block(2 * frames_per_update); elapsed() < seconds;) {
      client->update();
      std::size_t allocations = 0;
      {
        const AllocationWatch watch;
        client->render(block);
        allocations = watch.calls;
      }
      ASSERT_EQ(allocations, 0) << "the audio thread allocated or freed";
      for (std::size_t at = 0; at < block.size(); ++at) ears_[at % 2].push_back(block[at]);
    }
  }

  /// Lets the worker finish, while no time passes.
  void await_loads() {
    for (client->update(); stats().loading > 0; client->update()) std::this_thread::yield();
  }

  [[nodiscard]] double elapsed() const {
    return static_cast<double>(ears_[0].size()) / options.rate;
  }
  [[nodiscard]] NoteStats stats() const { return client->stats().notes; }
  /// It plays on as far as it needs to.
  Signal heard(double from, double to, int ear = 0) {
    run_to(to);
    return {ears_[ear].begin() + std::llround(from * options.rate),
            ears_[ear].begin() + std::llround(to * options.rate)};
  }
  double level_of(double key, double from, double to, int ear = 0) {
    return fit_tone(heard(from, to, ear), hertz_of(key), options.rate).level;
  }

  std::shared_ptr<MemoryFiles> files = std::make_shared<MemoryFiles>();
  ClientOptions options{.loading = Loading::in_step};
  std::size_t frames_per_update = 256;
  std::vector<Error> problems;
  std::vector<std::pair<NoteEvent, double>> events;  ///< With how much had been played by then.
  std::unique_ptr<Client> client;

 private:
  std::array<Signal, 2> ears_;
};

}  // namespace earshot::test

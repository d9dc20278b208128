#include "support/soak/soak.hpp"

#include <gtest/gtest.h>

#include "support/soak/tones.hpp"

namespace earshot::test {
namespace {

using namespace tones;

std::shared_ptr<MemoryFiles> make_files(int rate, int loops) {
  auto files = std::make_shared<MemoryFiles>();
  const auto add = [&](const std::string& name, double hertz, double seconds) {
    files->add(name, float_wav(sine(hertz, seconds, rate, level), rate));
  };
  add("shot0", 700, 0.3);
  add("shot1", 800, 2);
  add("note", 260, 1);
  add("hum", 200, 3);
  add("lead", 3200, 4);
  for (const auto& [name, hertz] : scores) add(name, hertz, 4);
  files->add("sounds.toml", definitions_with(5));
  for (int loop = 0; loop < loops; ++loop)  // The first is long enough to be streamed.
    add(fmt::format("loop{}", loop), loop_hertz(loop), loop == 0 ? 12 : 1);
  for (int track = 0; track < track_count; ++track)
    add(track_name(track), track_hertz(track), 9 + 7 * track);
  files->add("bank.json", R"({"version": 1, "instruments": [{"release_ms": 50, "loop_end_ms": 900,
      "notes": {"60": "note", "61": "note", "62": "note", "63": "note"}}]})");
  return files;
}

void fail_test(const Error& problem) { ADD_FAILURE() << problem; }

/// The halves reload an edit at different times, and a client rightly says so.
void fail_unless_edited(const Error& problem) {
  if (!problem.message.starts_with("this client's definitions differ")) fail_test(problem);
}

}  // namespace

Soak::Soak(const Setup& setup)
    : setup_{setup},
      random_{setup.seed},
      files_{make_files(rate, loop_count)},
      mounts_{mounts_of(files_)} {
  const Loading loading = setup.in_real_time ? Loading::threads : Loading::in_step;
  if (setup.network != nullptr) {
    setup.network->at_server = std::bind_front(&Soak::receive_up, this);
    setup.network->at_client = std::bind_front(&Soak::receive_down, this);
  }
  const auto send = [this](PlayerId id, Delivery delivery, Packet packet) {
    std::ranges::find(seats_, id, &Seat::id)->down.send(now_, delivery, packet);
  };
  server_ = std::make_unique<Server>(
      Server::create({.send = send,
                      .mounts = mounts_,
                      .replicate_entities = true,
                      .performances = {.allowed = true},
                      .on_player_dropped = [](PlayerId, const Error& why) { fail_test(why); },
                      .on_problem = fail_test,
                      .definitions = "sounds.toml",
                      .speech = {.allowed = true},
                      .loading = loading})
          .value());
  const Bank bank = Bank::open(mounts_, "").value();
  for (int count = 0; count < setup.players; ++count) {
    Seat& seat = seats_.emplace_back(Seat{.id = PlayerId{++last_id_}});
    seat.client = std::make_unique<Client>(
        Client::create(
            {.send = [&](Delivery delivery,
                         Packet packet) { seat.up.send(now_, delivery, packet); },
             .mounts = mounts_,
             .rate = rate,
             .loading = loading,
             .on_problem = fail_unless_edited,
             .bank = bank,
             .on_note = [&seat](const NoteEvent& event) { seat.open_notes += event.on ? 1 : -1; },
             .definitions = "sounds.toml"})
            .value());
    seat.microphone = seat.client->chat().open_microphone({rate}).value();
    connect(seat);
  }
  began_ = std::chrono::steady_clock::now();
  if (!setup.in_real_time) return;
  audio_thread_ = std::jthread{[this](const std::stop_token& stop) {
    std::array<float, 2 * to_frames(10ms, rate)> samples{};
    for (auto due = began_; !stop.stop_requested(); std::this_thread::sleep_until(due += 10ms)) {
      for (const Seat& seat : seats_) seat.client->render(samples);
    }
  }};
}

Vec3 Soak::somewhere() {
  return {static_cast<float>(below(160)), static_cast<float>(below(160)), 0};
}

void Soak::connect(Seat& seat) {
  const Time jitter = below(200) * 1ms;
  seat.link = {below(801) * 1ms, jitter, 0.25, 0.25};
  seat.down = {seat.link, random_()};
  seat.up = {seat.link, random_()};
  if (setup_.network != nullptr) setup_.network->connect(seat.id);
  seat.is_connected = true;
  seat.client->set_listener({.at = seat.at = somewhere()});
  EXPECT_TRUE(server_->add_player(seat.id, seat.at));
  server_->performances().set_band(seat.id, static_cast<BandId>(below(4)));
}

void Soak::disconnect(Seat& seat) {
  server_->remove_player(seat.id);
  seat.client->disconnect();
  seat.is_connected = false;
  if (setup_.network != nullptr) setup_.network->disconnect(seat.id);
  if (below(2) == 0) return;
  server_->soundtrack().forget(std::exchange(seat.id, PlayerId{++last_id_}));
}

void Soak::end(Loop& loop) {
  if (!loop.on || below(2) == 0) server_->stop(loop.id, below(2) * 1s);
  if (loop.on) server_->remove_entity(*loop.on);
  loop = {};
}

void Soak::talk(Seat& seat) const {
  static const Signal remark = sine(talk_hertz, Seconds{tick}.count(), rate, 0.14);
  seat.client->chat().set_talking(now_ < seat.talks_until);
  if (seat.microphone && now_ < seat.talks_until + 200ms) seat.microphone->push(remark);
}

void Soak::receive_down(PlayerId player, Packet packet) {
  const auto seat = std::ranges::find(seats_, player, &Seat::id);
  if (seat != seats_.end() && seat->is_connected)
    seat->client->receive(packet).map_error(fail_test);
}

void Soak::receive_up(PlayerId player, Packet packet) {
  const auto seat = std::ranges::find(seats_, player, &Seat::id);
  if (seat != seats_.end() && seat->is_connected)
    server_->receive(player, packet, now_).map_error(fail_test);
}

void Soak::run(Seat& seat) {
  SoakNetwork* const network = setup_.network;
  if (now_ == seat.troubled_until) {
    for (SimulatedLink* link : {&seat.down, &seat.up}) link->set_conditions(seat.link);
  }
  seat.up.deliver(now_, [&](Packet packet, Delivery delivery, Time) {
    network != nullptr ? network->send_up(seat.id, delivery, packet) : receive_up(seat.id, packet);
  });
  if (now_ < seat.stalled_until) return;
  seat.down.deliver(now_, [&](Packet packet, Delivery delivery, Time) {
    network != nullptr ? network->send_down(seat.id, delivery, packet)
                       : receive_down(seat.id, packet);
  });
  talk(seat);
  seat.client->update();
  if (setup_.in_real_time) return;

  constexpr std::size_t frames = to_frames(tick, rate);
  std::array<float, 2 * frames> samples{};
  seat.client->render(samples);
  if (seat.heard.size() >= 2 * frames)
    seat.heard.erase(seat.heard.begin(), seat.heard.begin() + frames);
  for (std::size_t frame = 0; frame < frames; ++frame)
    seat.heard.push_back(samples[2 * frame] + samples[2 * frame + 1]);
}

void Soak::pass(Time duration) {
  for (const Time end = now_ + duration; now_ < end; now_ += tick) {
    server_->update(now_);
    for (Seat& seat : seats_) run(seat);
    if (setup_.network != nullptr) setup_.network->poll();
    if (setup_.in_real_time || setup_.network != nullptr)
      std::this_thread::sleep_until(began_ + now_ + tick);
  }
}

}  // namespace earshot::test

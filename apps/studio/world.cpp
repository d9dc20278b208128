#include "world.hpp"

#include "address.hpp"
#include "earshot/warcraft3/midi.hpp"

namespace earshot::studio {
namespace {

using namespace std::chrono_literals;

/// A place with nothing in it but its visitors.
class EmptyScript final : public cli::Script {
 public:
  Result<std::optional<Time>> resume() override { return until_ += 24h; }

 private:
  Time until_{0};
};

}  // namespace

World::World(Plan plan, Speaker& speaker, Hooks hooks)
    : plan_{std::move(plan)},
      speaker_{speaker},
      hooks_{std::move(hooks)},
      connecting_{std::async(std::launch::async, [this] { return connect(); })} {}

World::~World() {
  if (connecting_.valid()) connecting_.wait();
  connecting_ = {};
  network_.reset();
  speaker_.client().disconnect();
}

Result<std::uint16_t> World::start_hosting() {
  const cli::Options options{.input = plan_.scene,
                             .address = plan_.is_public ? "0.0.0.0" : "127.0.0.1",
                             .port = plan_.port};
  Result<cli::Input> input =
      cli::Input{.make_script = [](cli::Stage&) { return std::make_unique<EmptyScript>(); }};
  if (!plan_.scene.empty()) input = cli::open_input(options);
  if (!input) return fail(input.error());
  auto preview = cli::preview_opening(options, *input);
  if (!preview) return fail(preview.error());
  mounts_ = input->mounts;

  const auto report = [this](const Error& problem, std::string_view where = {}) {
    const std::scoped_lock lock{mutex_};
    server_problems_.push_back({problem.code, printable(where) + problem.message});
  };
  server_ = std::make_unique<cli::SceneServer>(std::move(*preview), [](std::string_view) {});
  return server_->start(options, *input, {.on_problem = report}).map([&] {
    const std::uint16_t port = server_->port();
    server_thread_ = std::jthread{[this, report](const std::stop_token& stop) {
      if (const auto ran = server_->run([&] { return stop.stop_requested(); }); !ran)
        report(ran.error());
    }};
    return port;
  });
}

Result<EnetClient> World::connect() {
  Result<EnetClientOptions> options;
  if (plan_.address.empty()) {
    options =
        start_hosting().map([](std::uint16_t port) { return EnetClientOptions{.port = port}; });
  } else {
    const auto mounted = plan_.sounds.empty() ? Result<void>{} : mounts_.add_folder(plan_.sounds);
    options = mounted.and_then([this] { return cli::parse_address(plan_.address); });
  }
  if (!options) return fail(options.error());
  options->name = plan_.name;
  options->on_message = [this](std::string_view text) { take(text); };
  options->on_packet = [this](Delivery delivery, Packet packet) {
    constexpr std::size_t most_early = 16'384;
    if (me_) {
      speaker_.seat().post(machine_time(), delivery, packet);
    } else if (delivery == Delivery::reliable && early_.size() < most_early) {
      early_.emplace_back(packet.begin(), packet.end());
    }
  };
  return EnetClient::connect(std::move(*options));
}

Result<void> World::update() {
  if (connecting_.valid() && connecting_.wait_for(0s) == std::future_status::ready) {
    auto connected = connecting_.get();
    if (!connected) return fail(connected.error());
    network_ = std::move(*connected);
    wish({});
  }
  std::unique_lock lock{mutex_};
  const std::vector<Error> problems = std::exchange(server_problems_, {});
  lock.unlock();
  for (const Error& problem : problems) hooks_.on_problem(problem);

  const Result<void> polled = network_ ? network_->poll() : Result<void>{};
  speaker_.update([this](Packet packet, Delivery delivery, Time /*arrival*/) {
    if (network_ && me_) network_->send(delivery, packet);
  });
  if (failure_) return fail(*failure_);
  if (end_ && (!polled || speaker_.client().heard_time().value_or(*end_) >= *end_))
    return fail(Errc::disconnected,
                "The world has closed: its scene is over, or its host has left.");
  return polled;
}

void World::wish(const cli::Wish& wish) {
  if (network_) network_->send_message(cli::write_wish(wish));
}

const cli::Sight* World::me() const {
  const auto found =
      std::ranges::find_if(sights_, [this](const cli::Sight& each) { return is_me(each); });
  return found != sights_.end() ? &*found : nullptr;
}

void World::take(std::string_view text) {
  const auto message = cli::read_message(text);
  if (message) {
    std::visit([this](const auto& each) { follow(each); }, *message);
  } else {
    failure_ = message.error();
  }
}

void World::follow(const cli::Welcome& welcome) {
  if (me_) return;
  ClientOptions options;
  options.mounts = mounts_;
  options.rules = welcome.rules;
  if (welcome.uses_warcraft) options.other_formats = warcraft3::midi_decoder(mounts_);
  if (const auto replaced = hooks_.on_welcome(options); !replaced) {
    failure_ = replaced.error();
    return;
  }
  me_ = welcome.player;
  needs_room_ = welcome.is_guest;
  for (const auto& packet : std::exchange(early_, {}))
    speaker_.seat().post(machine_time(), Delivery::reliable, packet);
  (void)speaker_.client().musicians().say_hello({EARSHOT_VERSION});
}

void World::follow(const cli::Sight& sight) {
  constexpr std::size_t most_sights = 1024;
  const bool is_sane = length(sight.at) < 2e7F && length(sight.to) < 2e7F && sight.range >= 0 &&
                       sight.range < 2e7F && std::isfinite(sight.facing) &&
                       sight.fate <= Fate::blocked;
  if (is_sane && next_sights_.size() < most_sights) next_sights_.push_back(sight);
}

void World::follow(const cli::ViewEnd& /*end*/) {
  sights_ = std::exchange(next_sights_, {});
  // The server sends the nearest first, which would shuffle every list as people move.
  std::ranges::stable_sort(
      sights_, {}, [](const cli::Sight& each) { return std::pair{each.kind, each.number}; });
  if (me() == nullptr || !std::exchange(needs_room_, false)) return;
  // Every guest arrives at the origin.
  constexpr float step = 5;
  Vec3 place;
  const auto is_there = [&](const cli::Sight& each) {
    return each.kind == cli::Sight::Kind::player && !is_me(each) &&
           length(each.at - place) < step / 2;
  };
  while (std::ranges::any_of(sights_, is_there)) place.x += step;
  wish({.place = place});
}

}  // namespace earshot::studio

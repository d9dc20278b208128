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
      starting_{std::async(std::launch::async, [this] { return find_server(); })} {}

World::~World() {
  if (starting_.valid()) starting_.wait();
  connection_.reset();
  speaker_.seat().disconnect();
}

Result<std::uint16_t> World::start_hosting() {
  const cli::Options options{
      .input = plan_.scene,
      .address = plan_.is_public ? "0.0.0.0" : "127.0.0.1",
      .port = plan_.port,
      .watchers = plan_.shows_all ? std::vector<std::string>{"*"} : std::vector<std::string>{}};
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

Result<EnetClientOptions> World::find_server() {
  if (plan_.address.empty())
    return start_hosting().map([](std::uint16_t port) { return EnetClientOptions{.port = port}; });
  const auto mounted = plan_.sounds.empty() ? Result<void>{} : mounts_.add_folder(plan_.sounds);
  return mounted.and_then([this] { return cli::parse_address(plan_.address); });
}

void World::connect(EnetClientOptions address) {
  address.name = plan_.name;
  connection_ = std::make_unique<cli::SceneConnection>(cli::SceneConnection::Setup{
      .address = std::move(address),
      .mounts = mounts_,
      .how_to_offer = "to perform your own file, open it and press Perform",
      .make_seat = [this](const cli::Welcome& welcome) { return replace_client(welcome); },
      .seat = [this]() -> cli::Seat& { return speaker_.seat(); },
      .on_problem = hooks_.on_problem,
      .tell = [this](std::string_view news) { outage_ = news; },
      .on_welcome = [this](const cli::Welcome& welcome) { arrive(welcome); },
      .on_view = [this](std::vector<cli::Sight> sights) { show(std::move(sights)); }});
}

Result<void> World::update() {
  if (starting_.valid() && starting_.wait_for(0s) == std::future_status::ready) {
    auto address = starting_.get();
    if (!address) return fail(address.error());
    connect(std::move(*address));
  }
  std::unique_lock lock{mutex_};
  const std::vector<Error> problems = std::exchange(server_problems_, {});
  lock.unlock();
  for (const Error& problem : problems) hooks_.on_problem(problem);

  const Result<void> polled = connection_ ? connection_->poll() : Result<void>{};
  speaker_.update([this](Packet packet, Delivery delivery, Time /*arrival*/) {
    if (connection_) connection_->send(delivery, packet);
  });
  if (has_ended())
    return fail(Errc::disconnected,
                "The world has closed: its scene is over, or its host has left.");
  return polled;
}

void World::wish(const cli::Wish& wish) {
  if (wish.place) wished_.place = wish.place;
  if (wish.band) wished_.band = wish.band;
  if (connection_) connection_->send(wish);
}

const cli::Sight* World::me() const {
  const auto found =
      std::ranges::find_if(sights_, [this](const cli::Sight& each) { return is_me(each); });
  return found != sights_.end() ? &*found : nullptr;
}

Result<void> World::replace_client(const cli::Welcome& welcome) {
  ClientOptions options;
  options.mounts = mounts_;
  options.rules = welcome.rules;
  if (welcome.uses_warcraft) options.other_formats = warcraft3::midi_decoder(mounts_);
  return hooks_.on_welcome(options);
}

void World::arrive(const cli::Welcome& welcome) {
  me_ = welcome.player;
  outage_.clear();
  // A scene keeps the places of its own players.
  if (!welcome.is_guest) wished_.place.reset();
  needs_room_ = welcome.is_guest && !wished_.place;
  if (server_) wished_.host_key = server_->host_key();
  connection_->send(wished_);
  (void)speaker_.client().musicians().say_hello({EARSHOT_VERSION});
}

void World::show(std::vector<cli::Sight> sights) {
  sights_ = std::move(sights);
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

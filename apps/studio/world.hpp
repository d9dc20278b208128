#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "scene_server.hpp"
#include "speaker.hpp"

namespace earshot::studio {

/// A visit to a scene's server, which may be running on a thread of this program.
class World {
 public:
  struct Plan {
    std::string name;
    std::string address;  ///< To join. Empty: host.
    std::filesystem::path scene, sounds;
    std::uint16_t port = 0;
    bool is_public = false;
  };
  struct Hooks {
    std::function<void(const Error&)> on_problem;
    /// The speaker needs a new client with these.
    std::function<Result<void>(ClientOptions)> on_welcome;
  };

  /// It connects in the background.
  World(Plan plan, Speaker& speaker, Hooks hooks);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Also updates the speaker. Once the visit is over it fails, and says why.
  [[nodiscard]] Result<void> update();
  void wish(const cli::Wish& wish);

  [[nodiscard]] bool has_arrived() const { return me_.has_value(); }
  [[nodiscard]] bool has_ended() const { return end_.has_value(); }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<cli::Sight>& sights() const { return sights_; }
  [[nodiscard]] bool is_me(const cli::Sight& sight) const {
    return sight.kind == cli::Sight::Kind::player && me_ == PlayerId{sight.number};
  }
  /// Null until the scene has joined this player.
  [[nodiscard]] const cli::Sight* me() const;

 private:
  [[nodiscard]] Result<std::uint16_t> start_hosting();
  [[nodiscard]] Result<EnetClient> connect();
  void take(std::string_view text);
  void follow(const cli::Welcome& welcome);
  void follow(const cli::Pose& pose) { speaker_.seat().add_pose(pose); }
  void follow(const cli::Order& order) { speaker_.seat().add_order(order); }
  void follow(const cli::SceneEnd& end) { end_ = end.time; }
  void follow(const cli::Sight& sight);
  void follow(const cli::ViewEnd& end);

  Plan plan_;
  Speaker& speaker_;
  Hooks hooks_;
  Mounts mounts_;
  std::optional<PlayerId> me_;
  bool needs_room_ = false;
  std::vector<std::vector<std::uint8_t>> early_;  // Reliable packets that overtook the welcome.
  std::vector<cli::Sight> sights_, next_sights_;
  std::optional<Time> end_;
  std::optional<Error> failure_;

  std::mutex mutex_;
  std::vector<Error> server_problems_;
  std::unique_ptr<cli::SceneServer> server_;
  std::jthread server_thread_;
  std::optional<EnetClient> network_;
  std::future<Result<EnetClient>> connecting_;
};

}  // namespace earshot::studio

#pragma once

#include <future>
#include <mutex>
#include <thread>

#include "scene_connection.hpp"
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
    bool shows_all = false;  ///< Visitors see the whole scene, as the host does.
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
  [[nodiscard]] bool has_ended() const { return connection_ && connection_->is_over(); }
  /// Why there is no connection just now. Empty if there is one.
  [[nodiscard]] const std::string& outage() const { return outage_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<cli::Sight>& sights() const { return sights_; }
  [[nodiscard]] bool is_me(const cli::Sight& sight) const {
    return sight.kind == cli::Sight::Kind::player && me_ == PlayerId{sight.number};
  }
  /// Null until the scene has joined this player.
  [[nodiscard]] const cli::Sight* me() const;

 private:
  [[nodiscard]] Result<std::uint16_t> start_hosting();
  [[nodiscard]] Result<EnetClientOptions> find_server();
  void connect(EnetClientOptions address);
  [[nodiscard]] Result<void> replace_client(const cli::Welcome& welcome);
  void arrive(const cli::Welcome& welcome);
  void show(std::vector<cli::Sight> sights);

  Plan plan_;
  Speaker& speaker_;
  Hooks hooks_;
  Mounts mounts_;
  std::optional<PlayerId> me_;
  bool needs_room_ = false;
  cli::Wish wished_;  // The latest place and band, to ask for again after reconnecting.
  std::vector<cli::Sight> sights_;
  std::string outage_;

  std::mutex mutex_;
  std::vector<Error> server_problems_;
  std::unique_ptr<cli::SceneServer> server_;
  std::jthread server_thread_;
  std::unique_ptr<cli::SceneConnection> connection_;
  std::future<Result<EnetClientOptions>> starting_;
};

}  // namespace earshot::studio

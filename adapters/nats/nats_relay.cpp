#include <fmt/format.h>
#include <nats/nats.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "earshot/nats.hpp"

namespace earshot {
namespace {

using Clock = std::chrono::steady_clock;
using Blob = std::vector<std::uint8_t>;
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr std::size_t most_queued = 16'384;
constexpr std::int64_t retry_ms = 250, deadline_ms = 2000;
constexpr std::chrono::minutes repeat_interval{1};

struct Inbox {
  std::mutex mutex;
  std::vector<Blob> messages;
};

/// The library may still be delivering after a subscription has been destroyed, so each has a share
/// of the inbox, which it gives up in `on_complete`.
void on_message(natsConnection* /*connection*/, natsSubscription* /*subscription*/,
                natsMsg* received, void* share) {
  const Owned<natsMsg> message{received, natsMsg_Destroy};
  const std::string_view data{natsMsg_GetData(received),
                              static_cast<std::size_t>(natsMsg_GetDataLength(received))};
  Inbox& inbox = **static_cast<std::shared_ptr<Inbox>*>(share);
  const std::scoped_lock lock{inbox.mutex};
  if (data.size() <= max_packet_size && inbox.messages.size() < most_queued)
    inbox.messages.emplace_back(data.begin(), data.end());
}
void on_complete(void* share) {
  const std::unique_ptr<std::shared_ptr<Inbox>> owned{static_cast<std::shared_ptr<Inbox>*>(share)};
}

/// The library writes subjects into its text protocol as they are.
Result<void> check_subject(const std::string& subject) {
  const bool is_plain = std::ranges::all_of(
      subject, [](unsigned char letter) { return letter > ' ' && letter != 127; });
  if (is_plain && subject.size() <= 255 && ("." + subject + ".").find("..") == std::string::npos)
    return {};
  return fail(Errc::bad_name, fmt::format("\"{:.80}\" cannot be a NATS subject", subject));
}

/// Of this thread's last call, without the library's own file and line, which come first.
std::string last_error() {
  const char* const found = nats_GetLastError(nullptr);
  const std::string text = found != nullptr ? found : "";
  const std::size_t place_end = text.find("): ");
  return place_end == std::string::npos ? text : text.substr(place_end + 3);
}

/// The password or the token.
std::string secret_in(std::string_view url) {
  if (url.find('@') == std::string_view::npos) return {};
  url = url.substr(0, url.rfind('@'));
  if (const auto scheme = url.find("://"); scheme != std::string_view::npos)
    url.remove_prefix(scheme + 3);
  return std::string{url.substr(url.find(':') + 1)};
}

/// The library's text may quote the URL, and a server's may quote the JSON that logged in.
std::string without_secret(std::string_view whole, const std::string& secret) {
  std::string text{whole.substr(0, std::min(whole.find('{'), whole.find("://")))};
  for (std::size_t at = 0; !secret.empty() && (at = text.find(secret, at)) != std::string::npos;
       at += 3)
    text.replace(at, secret.size(), "***");
  return text;
}

}  // namespace

/// The library's calls can block while it reconnects or its peer stalls, so a thread makes them.
class NatsRelay::Impl {
 public:
  Impl(Owned<natsOptions> options, std::string secret, std::function<void(const Error&)> on_problem)
      : options_{std::move(options)},
        secret_{std::move(secret)},
        on_problem_{std::move(on_problem)} {}

  natsStatus start() {
    const natsStatus status = open();
    thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
    return status;
  }

  void set_subscribed(const std::string& subject, bool subscribed) {
    const std::scoped_lock lock{mutex_};
    if (subscribed) {
      wanted_.insert(subject);
    } else {
      wanted_.erase(subject);
    }
    wanted_changed_ = true;
    wake_.notify_one();
  }
  void publish(const std::string& subject, Packet bytes) {
    const std::scoped_lock lock{mutex_};
    if (!connected_ || outbox_.size() >= most_queued) return;
    outbox_.emplace_back(subject, Blob{bytes.begin(), bytes.end()});
    wake_.notify_one();
  }
  [[nodiscard]] std::vector<Blob> take_messages() {
    const std::scoped_lock lock{inbox_->mutex};
    return std::exchange(inbox_->messages, {});
  }
  [[nodiscard]] bool is_connected() const { return connected_; }

  void report_problems() {
    std::unique_lock lock{mutex_};
    const std::vector<Error> problems = std::exchange(problems_, {});
    lock.unlock();
    for (const Error& problem : problems) {
      if (on_problem_) on_problem_(problem);
    }
  }

 private:
  void note_problem(natsStatus status, std::string_view detail) {
    constexpr std::size_t most_causes = 16;
    const std::string text = without_secret(detail, secret_);
    const std::string cause = text.empty() ? natsStatus_GetText(status) : text;
    std::erase_if(recent_causes_, [](const auto& each) { return each.second < Clock::now(); });
    if (recent_causes_.size() == most_causes ||
        !recent_causes_.emplace(cause, Clock::now() + repeat_interval).second)
      return;
    const std::scoped_lock lock{mutex_};
    if (problems_.size() == most_causes) return;
    problems_.push_back(
        fail(Errc::disconnected,
             fmt::format("the NATS relay is not connected, and keeps trying: {}", cause))
            .value());
  }

  natsStatus open() {
    natsConnection* made = nullptr;
    const natsStatus status = natsConnection_Connect(&made, options_.get());
    connection_.reset(made);
    connected_ = status == NATS_OK;
    if (!connected_) note_problem(status, last_error());
    next_try_ = Clock::now() + std::chrono::milliseconds{retry_ms};
    return status;
  }

  /// The library reconnects by itself after a broken link, to any server of the cluster. It closes
  /// for good after two refused logins or an error that it does not know.
  void keep_connected() {
    if (!connection_) {
      if (Clock::now() >= next_try_) open();
      return;
    }
    const natsConnStatus status = natsConnection_Status(connection_.get());
    const bool was_connected = connected_.exchange(status == NATS_CONN_STATUS_CONNECTED);
    if (status == NATS_CONN_STATUS_CLOSED) {
      const char* detail = nullptr;
      const natsStatus error = natsConnection_GetLastError(connection_.get(), &detail);
      note_problem(error == NATS_OK ? NATS_CONNECTION_CLOSED : error,
                   detail != nullptr ? detail : "");
      subscriptions_.clear();
      connection_.reset();
    } else if (was_connected && !connected_) {
      note_problem(NATS_CONNECTION_DISCONNECTED, "the connection was lost");
    }
  }

  void run(const std::stop_token& stop) {
    for (std::set<std::string> wanted; !stop.stop_requested();) {
      std::unique_lock lock{mutex_};
      wake_.wait_for(lock, stop, std::chrono::milliseconds{50},
                     [this] { return wanted_changed_ || !outbox_.empty(); });
      const auto outgoing = std::exchange(outbox_, {});
      const bool has_changed = std::exchange(wanted_changed_, false);
      if (has_changed) wanted = wanted_;
      lock.unlock();

      keep_connected();
      if (!connection_) continue;
      if (has_changed || subscriptions_.size() != wanted.size()) resubscribe(wanted);
      for (const auto& [subject, bytes] : outgoing) {
        if (!connected_) break;
        natsConnection_Publish(connection_.get(), subject.c_str(), bytes.data(),
                               static_cast<int>(bytes.size()));
      }
    }
  }

  void resubscribe(const std::set<std::string>& wanted) {
    std::erase_if(subscriptions_, [&](const auto& each) { return !wanted.contains(each.first); });
    for (const std::string& subject : wanted) {
      if (subscriptions_.contains(subject)) continue;
      auto share = std::make_unique<std::shared_ptr<Inbox>>(inbox_);
      natsSubscription* made = nullptr;
      if (natsConnection_Subscribe(&made, connection_.get(), subject.c_str(), on_message,
                                   share.get()) != NATS_OK)
        continue;
      natsSubscription_SetOnCompleteCB(made, on_complete, share.release());
      subscriptions_.try_emplace(subject, made, natsSubscription_Destroy);
    }
  }

  Owned<natsOptions> options_;
  std::string secret_;
  std::function<void(const Error&)> on_problem_;

  // These are the thread's.
  Owned<natsConnection> connection_{nullptr, natsConnection_Destroy};
  std::map<std::string, Owned<natsSubscription>> subscriptions_;
  Clock::time_point next_try_;
  std::map<std::string, Clock::time_point> recent_causes_;  // With when each may be told again.

  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::atomic<bool> connected_ = false;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::set<std::string> wanted_;
  bool wanted_changed_ = false;
  std::vector<std::pair<std::string, Blob>> outbox_;
  std::vector<Error> problems_;
  std::jthread thread_;
};

Result<NatsRelay> NatsRelay::connect(const std::string& url,
                                     std::function<void(const Error&)> on_problem) {
  // The library would take an empty one to mean this machine.
  if (url.empty()) return fail(Errc::bad_argument, "the NATS relay needs a URL");
  natsOptions* made = nullptr;
  natsStatus status = natsOptions_Create(&made);
  Owned<natsOptions> options{made, natsOptions_Destroy};
  if (status == NATS_OK) status = natsOptions_SetURL(made, url.c_str());
  if (status == NATS_OK) {
    natsOptions_SetMaxReconnect(made, -1);
    natsOptions_SetReconnectWait(made, retry_ms);
    natsOptions_SetTimeout(made, deadline_ms);
    natsOptions_SetWriteDeadline(made, deadline_ms);
    natsOptions_SetPingInterval(made, deadline_ms);
    natsOptions_SetNoEcho(made, true);
    natsOptions_SetSendAsap(made, true);  // A live note cannot wait to be batched.
    auto impl = std::make_unique<Impl>(std::move(options), secret_in(url), std::move(on_problem));
    status = impl->start();
    // Only a malformed URL is beyond hope.
    if (status != NATS_INVALID_ARG) return NatsRelay{std::move(impl)};
  }
  // The URL may hold a password, so it is not repeated.
  return fail(Errc::disconnected,
              fmt::format("the NATS relay cannot connect: {}", natsStatus_GetText(status)));
}

NatsRelay::NatsRelay(std::unique_ptr<Impl> impl) : impl_{std::move(impl)} {}
NatsRelay::NatsRelay(NatsRelay&& other) noexcept = default;
NatsRelay& NatsRelay::operator=(NatsRelay&& other) noexcept = default;
NatsRelay::~NatsRelay() = default;

Result<void> NatsRelay::subscribe(const std::string& subject) {
  return check_subject(subject).map([&] { impl_->set_subscribed(subject, true); });
}

void NatsRelay::unsubscribe(const std::string& subject) { impl_->set_subscribed(subject, false); }

Result<void> NatsRelay::publish(const std::string& subject, Packet bytes) {
  return check_subject(subject).map([&] { impl_->publish(subject, bytes); });
}

void NatsRelay::poll(const std::function<void(Packet)>& receive) {
  impl_->report_problems();
  for (const Blob& message : impl_->take_messages()) receive(message);
}

bool NatsRelay::is_connected() const { return impl_->is_connected(); }

}  // namespace earshot

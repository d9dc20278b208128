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

using Blob = std::vector<std::uint8_t>;
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

constexpr std::size_t most_queued = 16'384;
constexpr std::int64_t retry_ms = 250, deadline_ms = 2000;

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

}  // namespace

/// The library's calls can block while it reconnects or its peer stalls, so a thread makes them.
class NatsRelay::Impl {
 public:
  explicit Impl(natsConnection* connection)
      : connection_{connection, natsConnection_Destroy},
        connected_{natsConnection_Status(connection) == NATS_CONN_STATUS_CONNECTED} {}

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

 private:
  void run(const std::stop_token& stop) {
    for (std::set<std::string> wanted; !stop.stop_requested();) {
      std::unique_lock lock{mutex_};
      wake_.wait_for(lock, stop, std::chrono::milliseconds{50},
                     [this] { return wanted_changed_ || !outbox_.empty(); });
      const auto outgoing = std::exchange(outbox_, {});
      const bool has_changed = std::exchange(wanted_changed_, false);
      if (has_changed) wanted = wanted_;
      lock.unlock();

      if (has_changed || subscriptions_.size() != wanted.size()) resubscribe(wanted);
      connected_ = natsConnection_Status(connection_.get()) == NATS_CONN_STATUS_CONNECTED;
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

  Owned<natsConnection> connection_;
  std::map<std::string, Owned<natsSubscription>> subscriptions_;  // The thread's.
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::atomic<bool> connected_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::set<std::string> wanted_;
  bool wanted_changed_ = false;
  std::vector<std::pair<std::string, Blob>> outbox_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

Result<NatsRelay> NatsRelay::connect(const std::string& url) {
  // The library would take an empty one to mean this machine.
  if (url.empty()) return fail(Errc::bad_argument, "the NATS relay needs a URL");
  natsOptions* made = nullptr;
  natsStatus status = natsOptions_Create(&made);
  const Owned<natsOptions> options{made, natsOptions_Destroy};
  natsConnection* connection = nullptr;
  if (status == NATS_OK) status = natsOptions_SetURL(made, url.c_str());
  if (status == NATS_OK) {
    natsOptions_SetRetryOnFailedConnect(made, true, [](natsConnection*, void*) {}, nullptr);
    natsOptions_SetMaxReconnect(made, -1);
    natsOptions_SetReconnectWait(made, retry_ms);
    natsOptions_SetTimeout(made, deadline_ms);
    natsOptions_SetWriteDeadline(made, deadline_ms);
    natsOptions_SetPingInterval(made, deadline_ms);
    natsOptions_SetNoEcho(made, true);
    natsOptions_SetSendAsap(made, true);  // A live note cannot wait to be batched.
    status = natsConnection_Connect(&connection, made);
  }
  if (status == NATS_OK || status == NATS_NOT_YET_CONNECTED)
    return NatsRelay{std::make_unique<Impl>(connection)};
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
  for (const Blob& message : impl_->take_messages()) receive(message);
}

bool NatsRelay::is_connected() const { return impl_->is_connected(); }

}  // namespace earshot

#include "server/performance_hub.hpp"

namespace earshot {

void PerformanceHub::connect(PlayerId id, RemotePlayer& player) {
  guests.dismiss(id, now);
  auditorium.connect(id, player);
  roster.greet(id);
}

void PerformanceHub::disconnect(PlayerId id) {
  performers.disconnect(id, now);
  if (Attendee* attendee = auditorium.find(id)) roster.set_band(*attendee, {});
  auditorium.disconnect(id);
}

Result<void> PerformanceHub::take(PlayerId sender, const protocol::ClientPacket& packet,
                                  Time time) {
  if (const auto* parcels = std::get_if<protocol::ParcelPacket>(&packet))
    return performers.take(*auditorium.find(sender), *parcels, time);
  if (const auto* request = std::get_if<protocol::Request>(&packet))
    performers.take(*auditorium.find(sender), *request, time);
  return {};
}

void PerformanceHub::update(Time time) {
  now = time;
  performers.update(now);
  guests.update(now);
  auditorium.update(now);
  roster.update(now);
}

void Performances::set_allowed(PlayerId player, bool allowed) {
  if (Attendee* attendee = hub_->find_to_change(player))
    hub_->performers.set_allowed(*attendee, allowed, hub_->now);
}

void Performances::set_instance(PlayerId player, InstanceId instance) {
  Attendee* const attendee = hub_->find_to_change(player);
  if (attendee == nullptr || attendee->instance() == instance) return;
  hub_->realm.has_instances = true;
  attendee->next_look = Time::min();
  attendee->player->effects().set_instance(instance);
}

void Performances::set_band(PlayerId player, BandId band) {
  if (Attendee* attendee = hub_->find_to_change(player)) hub_->roster.set_band(*attendee, band);
}

void Performances::start_band(BandId band) {
  if (!hub_->realm.guard.refuses()) hub_->performers.start_band(band, hub_->now);
}

void Performances::stop(PlayerId player) {
  if (!hub_->realm.guard.refuses()) hub_->performers.stop(player, hub_->now);
}

std::vector<Musician> Performances::musicians() const {
  std::vector<Musician> all = hub_->roster.all();
  for (Musician& musician : all) musician = hub_->for_host(std::move(musician));
  return all;
}

std::optional<Musician> Performances::find(PlayerId player) const {
  const Musician* const found = hub_->roster.find(player);
  return found != nullptr ? std::optional{hub_->for_host(*found)} : std::nullopt;
}

Result<void> Performances::import(Packet bytes, Time now) {
  if (hub_->realm.guard.refuses()) return CallGuard::refusal();
  return hub_->guests.import(bytes, hub_->realm.clock.arrival(now));
}

}  // namespace earshot

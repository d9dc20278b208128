#include "trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace earshot::cli {
namespace {

using Json = nlohmann::ordered_json;

double seconds(Time time) { return std::chrono::duration<double>{time}.count(); }
double milliseconds(Time time) { return std::chrono::duration<double, std::milli>{time}.count(); }

}  // namespace

Result<std::unique_ptr<Trace>> Trace::open(const std::filesystem::path& path) {
  if (path.empty()) return nullptr;
  // It is written as the run goes, and `join` cannot know beforehand which files it will play.
  if (std::error_code ignored; is_regular_file(path, ignored) && file_size(path, ignored) > 0 &&
                               std::ifstream{path}.peek() != '{')
    return fail(Errc::bad_argument, path.string() + " is not a trace; write to another name");
  std::unique_ptr<Trace> trace{new Trace{path}};
  if (!trace->file_) return trace->failure();
  return trace;
}

void Trace::note_verdict(const Verdict& verdict, const std::string& player) {
  Sound& sound = sounds_[{verdict.sound.slot, verdict.sound.generation}];
  if (sound.number == 0) sound = {++count_, verdict.name, verdict.began, {}};
  const auto [fate, is_new] = sound.fates.try_emplace(player, verdict.fate);
  if (fate->second != Fate::heard) fate->second = verdict.fate;
}

void Trace::note_end(SoundId sound, Time now) {
  constexpr Time longest_answer = std::chrono::seconds{30};
  for (; !ended_.empty() && ended_.front().first < now - longest_answer; ended_.pop_front()) {
    if (const auto done = sounds_.extract(ended_.front().second)) write(done.mapped());
  }
  ended_.emplace_back(now, Key{sound.slot, sound.generation});
}

void Trace::write(const Sound& sound) {
  Json line{{"sound", sound.number},
            {"name", sound.name},
            {"time", seconds(sound.began)},
            {"heard", Json::array()},
            {"not_heard", Json::object()}};
  for (const auto& [player, fate] : sound.fates) {
    if (fate == Fate::heard) {
      line["heard"].push_back(player);
    } else {
      line["not_heard"][player] = to_string(fate);
    }
  }
  file_ << line << '\n';
}

namespace {

Json line_for(const NoteEvent& event, Seconds time) {
  return {{"note", event.on ? "on" : "off"},
          {"time", std::round(time.count() * 1e6) / 1e6},
          {"track", event.track + 1},
          {"key", event.key},
          {"velocity", event.velocity}};
}

}  // namespace

void Trace::note_key(const NoteEvent& event) { file_ << line_for(event, event.time) << '\n'; }

void Trace::note_key(const NoteEvent& event, const std::string& performer, Time now) {
  Json line = line_for(event, now);
  line["performer"] = printable(performer);
  file_ << line << '\n';
}

void Trace::note_player(const std::string& name, const PlayerStats& stats, Time connected_for) {
  const double rate =
      static_cast<double>(stats.bytes_sent) / std::max(seconds(connected_for), 1e-3);
  file_ << Json{{"player", name},
                {"bytes", stats.bytes_sent},
                {"bytes_per_second", std::round(10 * rate) / 10},
                {"delay_ms", milliseconds(stats.delay)}}
        << '\n';
}

void Trace::note_clock(std::int64_t frame, Time machine_time, Time heard_time, Time delay) {
  file_ << Json{{"frame", frame},
                {"machine_time", seconds(machine_time)},
                {"heard_time", seconds(heard_time)},
                {"delay_ms", milliseconds(delay)}}
        << '\n';
}

Result<void> Trace::finish() {
  std::vector<const Sound*> rest;
  for (const auto& [key, sound] : sounds_) rest.push_back(&sound);
  std::ranges::sort(rest, {}, &Sound::number);
  for (const Sound* sound : rest) write(*sound);
  sounds_.clear();
  if (!file_.flush()) return failure();
  return {};
}

tl::unexpected<Error> Trace::failure() const {
  return fail(Errc::unreadable, fmt::format("cannot write {}: {}", path_.string(),
                                            std::generic_category().message(errno)));
}

}  // namespace earshot::cli

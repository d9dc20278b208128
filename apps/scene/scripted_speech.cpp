#include "scene/scripted_speech.hpp"

namespace earshot::apps {
namespace {

ClientOptions reader_options(const ClientOptions& options) {
  ClientOptions reader;
  reader.mounts = options.mounts;
  reader.other_formats = options.other_formats;
  reader.rules.voices = 1;
  reader.rate = options.rate;
  reader.limiter = false;
  reader.loading = Loading::in_step;
  reader.on_problem = options.on_problem;
  reader.speakers = Speakers::mono;
  return reader;
}

}  // namespace

ScriptedSpeech::ScriptedSpeech(Client& client, const ClientOptions& options)
    : client_{client}, reader_options_{reader_options(options)} {}

void ScriptedSpeech::add(const HearOrder& order) {
  // Otherwise a server could undo the mutes of somebody who is really there.
  if (has_real_microphone) return;
  if (order.muted) client_.chat().set_muted(order.talker, *order.muted);
  if (order.volume) client_.chat().set_volume(order.talker, *order.volume);
}

void ScriptedSpeech::clear() {
  waiting_.clear();
  microphone_.reset();
  reader_.reset();
}

Result<void> ScriptedSpeech::begin(const SayOrder& order) {
  Chat chat = client_.chat();
  if (!reader_ || !microphone_) {
    auto reader = Client::create(reader_options_);
    auto microphone = chat.open_microphone({.rate = reader_options_.rate});
    if (!reader || !microphone) return fail(reader ? microphone.error() : reader.error());
    reader_ = std::move(*reader);
    microphone_ = std::move(*microphone);
  }
  chat.set_radio(order.radio);
  chat.set_effort(order.effort);
  return reader_->play(order.file).map([this](ClientSoundId sound) { said_ = sound; });
}

void ScriptedSpeech::update(std::int64_t frames) {
  Chat chat = client_.chat();
  const std::int64_t passed = frames - std::exchange(frames_, frames);
  if (reader_ && microphone_) {
    std::vector<float> samples(passed);
    chat.set_talking(reader_->is_playing(said_));
    reader_->update();
    reader_->render(samples);
    microphone_->push(samples);
    if (reader_->is_playing(said_)) return;
  }
  // The script's order can reach the client before the server's permission does.
  if (waiting_.empty()) give_up_at_ = frames + 2 * std::int64_t{reader_options_.rate};
  if (waiting_.empty()) return;
  const SayOrder& next = waiting_.front();
  const bool is_granted =
      chat.status().permission != SpeechPermission::none &&
      (next.radio.empty() || std::ranges::count(chat.channels(), next.radio) > 0);
  if (!is_granted && frames < give_up_at_) return;
  if (const Result<void> begun = begin(next); !begun) reader_options_.on_problem(begun.error());
  waiting_.pop_front();
}

}  // namespace earshot::apps

#include "performance/instruments/soundfont_bank.hpp"

#include <fluidsynth.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/bytes.hpp"
#include "mixer/voices/voice_spec.hpp"
#include "performance/instruments/energy.hpp"
#include "performance/instruments/mono_fold.hpp"
#include "performance/instruments/sustain_loop.hpp"

namespace earshot {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

struct Layer {
  int up_to, velocity;
};
constexpr auto layers = std::to_array<Layer>({{55, 44}, {92, 76}, {127, 108}});

/// A note that is still steady after `steady_length` loops. A decaying note is recorded for longer.
constexpr Seconds steady_length = 6s, longest_recording = 24s, loop_crossfade = 250ms;
/// 96 dB below full scale.
constexpr float silence = 1.6e-5F;

struct Sample {
  std::uint8_t instrument, variation, key, velocity;
};

/// FluidSynth would write its own complaints to standard error, so the usual faults are found
/// first.
Result<void> check_header(const fs::path& path) {
  const auto file = open_disk_file(path);
  if (!file) return fail(file.error());
  std::array<std::uint8_t, 12> header{};
  if (auto read = (*file)->read(0, header); !read) return fail(read.error());
  const Bytes bytes{header};
  if (!bytes.has(0, "RIFF") || !(bytes.has(8, "sfbk") || bytes.has(8, "DLS ")))
    return fail(Errc::bad_bank,
                "this is not a SoundFont (.sf2, .sf3 or .dls), nor a folder of notes");
  const std::uint64_t stated = bytes.little(4, 4) + std::uint64_t{8};
  if (stated == (*file)->size()) return {};
  return fail(Errc::bad_bank, fmt::format("the SoundFont has {} bytes and its header says {}",
                                          (*file)->size(), stated));
}

class SoundFontRecorder final : public Recorder {
 public:
  SoundFontRecorder(fs::path path, int output_rate)
      : path_{std::move(path)}, rate_{std::min(output_rate, 96'000)} {}  // FluidSynth's limit.

  Result<NoteRecording> record(SampleId id, Seconds held) override {
    if (!font_) font_ = load();
    if (!*font_) return fail(font_->error());
    const auto sample = std::bit_cast<Sample>(id);
    NoteRecording note{.rate = rate_, .decays = true};
    const std::optional<int> channel = select(**font_, sample);
    if (!channel) return note;

    fluid_synth_noteon(synth_.get(), *channel, sample.key, sample.velocity);
    read_generators(note);
    const Seconds wanted = held + note.release;
    MonoFold fold;
    bool sounding = render(fold, std::min(wanted, steady_length));
    if (sounding && wanted > steady_length && !is_steady(fold.samples))
      sounding = render(fold, std::min(wanted, longest_recording));
    fluid_synth_all_sounds_off(synth_.get(), *channel);
    render_chunk(64);  // FluidSynth frees voices only while it mixes a block.

    note.samples = std::move(fold.samples);
    note.pan = fold.pan();
    const Seconds recorded{static_cast<double>(note.samples.size()) / rate_};
    note.whole = !sounding || recorded < wanted;
    if (sounding && recorded < wanted) add_sustain_loop(note, recorded, loop_crossfade);
    return note;
  }

 private:
  static constexpr int channels = 16;

  /// Returns the font's number.
  Result<int> load() {
    settings_.reset(new_fluid_settings());
    fluid_settings_t* const settings = settings_.get();
    fluid_settings_setnum(settings, "synth.sample-rate", rate_);
    fluid_settings_setint(settings, "synth.polyphony", most_voices);
    fluid_settings_setint(settings, "synth.midi-channels", channels);
    // Reading only the instruments in use saves most of the start-up time and memory.
    fluid_settings_setint(settings, "synth.dynamic-sample-loading", 1);
    for (const char* off : {"synth.reverb.active", "synth.chorus.active", "synth.lock-memory"})
      fluid_settings_setint(settings, off, 0);

    const bool is_default = path_.empty();
    if (char* name = nullptr;
        is_default &&
        fluid_settings_getstr_default(settings, "synth.default-soundfont", &name) == FLUID_OK &&
        name != nullptr)
      path_ = name;
    if (auto checked = check_header(path_); !checked) {
      return fail(Errc::bad_bank,
                  fmt::format("{}: {}{}", path_.string(), checked.error().message,
                              is_default ? "; install a General MIDI SoundFont, such as Debian's "
                                           "fluid-soundfont-gm, or name a bank"
                                         : ""));
    }
    synth_.reset(new_fluid_synth(settings));
    const int font =
        synth_ ? fluid_synth_sfload(synth_.get(), path_.string().c_str(), 0) : FLUID_FAILED;
    if (font == FLUID_FAILED)
      return fail(Errc::bad_bank, fmt::format("{}: the SoundFont is damaged", path_.string()));
    for (int channel = 0; channel < channels; ++channel) {
      constexpr int volume = 7;
      fluid_synth_cc(synth_.get(), channel, volume, 127);
    }
    return font;
  }

  /// The channel on which the sample's preset is. Each channel keeps one preset in memory.
  std::optional<int> select(int font, Sample sample) {
    constexpr int drum_bank = 128;
    const bool drums = sample.instrument >= first_drum_kit;
    const int program = sample.instrument % first_drum_kit;
    const int usual_bank = drums ? drum_bank : 0;
    fluid_sfont_t* const presets = fluid_synth_get_sfont_by_id(synth_.get(), font);
    // As synthesizers do, it falls back on the plain instrument, and then on the first.
    for (const Preset& preset : {Preset{drums ? drum_bank : sample.variation, program},
                                 Preset{usual_bank, program}, Preset{usual_bank, 0}}) {
      if (fluid_sfont_get_preset(presets, preset.first, preset.second) == nullptr) continue;
      auto slot = std::ranges::find(slots_, preset, &Slot::preset);
      const bool is_selected = slot != slots_.end();
      if (!is_selected) slot = std::ranges::min_element(slots_, {}, &Slot::last_use);
      *slot = {preset, ++uses_};
      const auto channel = static_cast<int>(slot - slots_.begin());
      if (!is_selected)
        fluid_synth_program_select(synth_.get(), channel, font, preset.first, preset.second);
      return channel;
    }
    return std::nullopt;
  }

  void read_generators(NoteRecording& note) const {
    std::array<fluid_voice_t*, most_voices + 1> voices{};
    fluid_synth_get_voicelist(synth_.get(), voices.data(), most_voices, -1);
    float timecents = -7200;  // FluidSynth's shortest, which is 16 ms.
    for (fluid_voice_t* voice : voices) {
      if (voice == nullptr) break;
      timecents = std::max(timecents, fluid_voice_gen_get(voice, GEN_VOLENVRELEASE));
      const auto seconds = [&](int generator) {
        return Seconds{std::exp2(std::min(fluid_voice_gen_get(voice, generator), 8000.0F) / 1200)};
      };
      note.attack = std::max(note.attack, seconds(GEN_VOLENVDELAY) + seconds(GEN_VOLENVATTACK));
      note.choke =
          std::max(note.choke, static_cast<int>(fluid_voice_gen_get(voice, GEN_EXCLUSIVECLASS)));
    }
    // A SoundFont states how long a release takes to fall 96 dB.
    note.release = Seconds{std::exp2(std::min(timecents, 8000.0F) / 1200) * decay_decibels / 96};
  }

  void render_chunk(int frames) {
    left_.fill(0);
    right_.fill(0);
    std::array out{left_.data(), right_.data()};
    fluid_synth_process(synth_.get(), frames, 0, nullptr, out.size(), out.data());
  }

  /// Renders up to `length` in all. False if the note ends first.
  bool render(MonoFold& fold, Seconds length) {
    while (static_cast<double>(fold.samples.size()) < length.count() * rate_) {
      render_chunk(MonoFold::chunk_frames);
      const bool has_begun = fold.samples.size() > static_cast<std::size_t>(rate_);
      if ((fold.add(left_, right_) < silence && has_begun) ||
          fluid_synth_get_active_voice_count(synth_.get()) == 0)
        return false;
    }
    return true;
  }

  [[nodiscard]] static bool is_steady(std::span<const float> samples) {
    const std::size_t third = samples.size() / 3;
    return rms_of(samples.last(third)) > 0.8F * rms_of(samples.subspan(third, third));
  }

  static constexpr int most_voices = 64;
  using Preset = std::pair<int, int>;  // Bank and program.
  struct Slot {
    Preset preset{-1, -1};
    std::uint64_t last_use = 0;
  };

  fs::path path_;
  int rate_;
  std::unique_ptr<fluid_settings_t, decltype(&delete_fluid_settings)> settings_{
      nullptr, delete_fluid_settings};
  std::unique_ptr<fluid_synth_t, decltype(&delete_fluid_synth)> synth_{nullptr, delete_fluid_synth};
  std::optional<Result<int>> font_;
  std::array<Slot, channels> slots_{};
  std::uint64_t uses_ = 0;
  std::array<float, MonoFold::chunk_frames> left_{}, right_{};
};

class SoundFontBank final : public Bank::Impl {
 public:
  /// An empty path means the system's SoundFont.
  explicit SoundFontBank(fs::path path) : path_{std::move(path)} {}

  [[nodiscard]] std::optional<Patch> patch(const Strike& strike) const override {
    const Layer layer = *std::ranges::lower_bound(layers, strike.velocity, {}, &Layer::up_to);
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    const Sample sample{byte(strike.instrument), byte(strike.variation), byte(strike.key),
                        byte(layer.velocity)};
    return Patch{
        .sample = std::bit_cast<SampleId>(sample),
        .gain = gain_of(static_cast<float>(strike.velocity) / static_cast<float>(layer.velocity)),
        .plucked = is_plucked(strike.instrument)};
  }

  [[nodiscard]] std::unique_ptr<Recorder> recorder(int output_rate) const override {
    return std::make_unique<SoundFontRecorder>(path_, output_rate);
  }

 private:
  fs::path path_;
};

}  // namespace

const Bank::Impl& system_soundfont() {
  static const SoundFontBank bank{fs::path{}};
  return bank;
}

Result<std::shared_ptr<const Bank::Impl>> open_soundfont(const fs::path& path) {
  if (auto checked = check_header(path); !checked) return fail(checked.error());
  std::error_code ignored;  // The file is read later, when the working directory may differ.
  return std::make_shared<SoundFontBank>(fs::absolute(path, ignored));
}

}  // namespace earshot

#pragma once

#include "openal/loopback.hpp"
#include "process.hpp"
#include "workload.hpp"

namespace earshot::bench {

/// One copy of OpenAL Soft, with a configuration and a log of its own, or Earshot's OpenAL.
class OpenAlLibrary {
 public:
  static constexpr std::string_view built_in_head = "Built-In HRTF";

  /// Debian's OpenAL Soft, and the one that EARSHOT_OPENAL or CONDA_PREFIX points to.
  [[nodiscard]] static std::vector<std::shared_ptr<const OpenAlLibrary>> peers();
  /// With no path, it is Earshot's.
  explicit OpenAlLibrary(const std::string& path = {});

  [[nodiscard]] const test::OpenAl& functions() const { return al_; }
  [[nodiscard]] void* find(const char* function) const { return al_.find(function); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_earshot() const { return !bsinc24_; }
  [[nodiscard]] std::string log() const;
  /// Gives one of OpenAL Soft's sources `bsinc24`.
  void use_best_resampler(ALuint source) const;
  /// The index of `built_in_head`. A newer OpenAL would otherwise prefer the shorter and louder
  /// filters that an older one has installed.
  [[nodiscard]] std::optional<ALCint> own_head() const { return own_head_; }

 private:
  [[nodiscard]] void* load(const std::string& path) const;

  Scratch scratch_;
  test::OpenAl al_;
  std::string name_ = "Earshot";
  std::optional<ALint> bsinc24_, own_head_;
};

[[nodiscard]] Entrant openal_entrant(const std::shared_ptr<const OpenAlLibrary>& library);

}  // namespace earshot::bench

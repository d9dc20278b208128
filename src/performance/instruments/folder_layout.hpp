#pragma once

#include <array>
#include <map>
#include <string>

#include "performance/instruments/bank.hpp"

namespace earshot {

/// Which file of a folder plays each key of each instrument.
struct FolderLayout {
  struct Loop {
    Seconds end{0}, crossfade{0};
  };
  struct Sample {
    std::string file;
    Seconds release{0};
    std::optional<Loop> loop{};
  };
  /// Consecutive samples, which are played in rotation.
  struct Takes {
    SampleId first = 0;
    std::uint32_t count = 1;
    bool plucked = false;
  };
  struct Voice {
    bool plucked = false;
    std::map<int, Takes> keys{};
  };

  /// Gives a key its files, which are played in rotation.
  void add(Voice& voice, int key, const std::vector<std::string>& files, Seconds release,
           std::optional<Loop> loop = {}) {
    voice.keys[key] = {.first = static_cast<SampleId>(samples.size()),
                       .count = static_cast<std::uint32_t>(files.size()),
                       .plucked = voice.plucked};
    for (const std::string& file : files) samples.push_back({file, release, loop});
  }

  std::vector<Sample> samples;
  std::array<std::shared_ptr<const Voice>, last_instrument + 1> voices{};  ///< Null is silent.
  /// If false, a missing file is no error: it is a key outside the instrument's range.
  bool lists_its_files = false;
};

/// The add-on's `instruments` folder.
[[nodiscard]] FolderLayout musician_layout();
/// Errors name the manifest and the location in it.
[[nodiscard]] Result<FolderLayout> read_manifest(std::string_view text);

}  // namespace earshot

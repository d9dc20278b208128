#pragma once

#include "cli/options.hpp"
#include "earshot/client.hpp"

namespace earshot::apps::cli {

/// How the person at the terminal listens: `--speakers`, `--hrtf` and `--volume`.
struct Listening {
  Speakers speakers = Speakers::stereo;
  std::shared_ptr<const Hrtf> hrtf{};
  Preferences preferences{};

  /// Fails if the head cannot be fitted, or is given with speakers that do not use one.
  [[nodiscard]] static Result<Listening> open(const Options& options);

  [[nodiscard]] int channels() const { return channel_count(speakers); }
  [[nodiscard]] ClientOptions applied_to(ClientOptions options) const {
    options.speakers = speakers;
    options.hrtf = hrtf;
    return options;
  }
};

}  // namespace earshot::apps::cli

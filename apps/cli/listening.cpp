#include "cli/listening.hpp"

#include "earshot/sofa.hpp"

namespace earshot::apps::cli {

Result<Listening> Listening::open(const Options& options) {
  Listening listening{
      .speakers = options.speakers.value_or(options.hrtf ? Speakers::headphones : Speakers::stereo),
      .preferences = {.master = {.volume = options.volume}}};
  if (!options.hrtf) return listening;
  if (listening.speakers != Speakers::headphones) {
    return fail(
        Errc::bad_argument,
        "--hrtf is a head for headphones; leave out --speakers, or give --speakers headphones");
  }
  return fit_hrtf(*options.hrtf).map([&](Hrtf head) {
    listening.hrtf = std::make_shared<const Hrtf>(std::move(head));
    return listening;
  });
}

}  // namespace earshot::apps::cli

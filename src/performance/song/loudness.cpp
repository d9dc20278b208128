#include "performance/song/loudness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace earshot::song {
namespace {

/// Loudness is measured in blocks of this many seconds.
constexpr double block_seconds = 0.4;
/// A longer note is followed in steps of several blocks, which bounds the work for each.
constexpr std::size_t most_steps = 128;

constexpr double usual_lufs = -18.75;
/// No block is levelled above the first, which leaves room for peaks, nor heard above the second.
constexpr double loudest_levelled_lufs = -11, loudest_safe_lufs = -6;

/// How a family of instruments sounds at full velocity and volume, with no levelling.
struct Family {
  double power;          // At the start of a note. Its decibels are LUFS.
  double decay_seconds;  // In which the power falls by a factor of e.
  double ring_seconds;   // How much longer than its length a note counts as lasting.
};
constexpr Family held{0.00355, 1e6, 0.08}, plucked{0.00447, 0.5, 0.06}, drum{0.00891, 0.07, 0.3};

const Family& family_of(const Track& track) {
  const Instrument played = track.played_instrument();
  const Instrument instrument = played == no_instrument ? track.instrument : played;
  return instrument >= first_drum_kit ? drum : is_plucked(instrument) ? plucked : held;
}

/// Adds a note to `changes`, which holds how much more power each block has than the one before.
void add_note(const Note& note, const Track& track, Seconds origin, std::vector<double>& changes) {
  const Family& family = family_of(track);
  const Controls& controls = *track.controls;
  const double start = (note.start - origin).count();
  const double end =
      start + std::min(note.length.count() + family.ring_seconds, 7 * family.decay_seconds);
  const auto first = static_cast<std::size_t>(start / block_seconds);
  const auto last = static_cast<std::size_t>(end / block_seconds);
  const std::size_t step = (last - first) / most_steps + 1;
  if (changes.size() <= last + step) changes.resize(last + step + 1);

  const double energy = family.power * family.decay_seconds;
  double left = 1;  // The share of an endless note's energy that is yet to come.
  for (std::size_t block = first; block <= last; block += step) {
    const double from = std::max(static_cast<double>(block) * block_seconds, start);
    const double to = std::min(static_cast<double>(block + step) * block_seconds, end);
    const Seconds time = origin + Seconds{(from + to) / 2};
    const double position = note.velocity / 127.0 * controls.volume.at(time) *
                            controls.expression.at(time) *
                            controls.position(Controller::master_volume, time);
    const double before = std::exchange(left, std::exp((start - to) / family.decay_seconds));
    const double power = energy * (before - left) * (position * position) * (position * position) /
                         (static_cast<double>(step) * block_seconds);
    changes[block] += power;
    changes[block + step] -= power;
  }
}

/// The power of each block that the song's notes would give.
std::vector<double> block_powers(const Song& song) {
  Seconds origin = Song::max_length;
  for (const Track& track : song.tracks) {
    if (!track.notes.empty()) origin = std::min(origin, track.notes.front().start);
  }
  std::vector<double> powers;
  for (const Track& track : song.tracks) {
    for (const Note& note : track.notes) add_note(note, track, origin, powers);
  }
  std::partial_sum(powers.begin(), powers.end(), powers.begin());
  return powers;
}

double lufs_of(double power) { return 10 * std::log10(std::max(power, 1e-12)); }

double mean_above(const std::vector<double>& powers, double gate) {
  double sum = 0;
  double count = 0;
  for (const double power : powers) {
    sum += power > gate ? power : 0;
    count += power > gate ? 1 : 0;
  }
  return sum / std::max(count, 1.0);
}

double loudest_of(const std::vector<double>& powers) {
  return lufs_of(powers.empty() ? 0 : std::ranges::max(powers));
}

int within_range(double decibels) {
  return static_cast<int>(
      std::lround(std::clamp<double>(decibels, least_levelling, most_levelling)));
}

}  // namespace

int levelling_decibels(const Song& song) {
  const std::vector<double> powers = block_powers(song);
  // The gates are those of ITU-R BS.1770.
  const double lufs = lufs_of(mean_above(powers, mean_above(powers, 1e-8) / 10));
  return within_range(std::min(usual_lufs - lufs, loudest_levelled_lufs - loudest_of(powers)));
}

int safe_decibels(const Song& song) {
  return within_range(loudest_safe_lufs - loudest_of(block_powers(song)));
}

}  // namespace earshot::song

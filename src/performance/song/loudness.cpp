#include "performance/song/loudness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earshot::song {
namespace {

/// Loudness is measured in blocks of this many seconds.
constexpr double block_seconds = 0.4;
/// Later than this in a note, it is not counted. That bounds the work for each note.
constexpr double longest_counted = 8;

constexpr double usual_lufs = -18.75;
/// No block is levelled above the first, which leaves room for peaks, nor heard above the second.
constexpr double loudest_levelled_lufs = -11, loudest_safe_lufs = -6;

/// How a family of instruments sounds at full velocity and volume, with no levelling.
struct Family {
  double lufs;           // At the start of a note.
  double decay_seconds;  // In which the power falls by a factor of e.
  double ring_seconds;   // How much longer than its length a note counts as lasting.
};
constexpr Family held{-24.5, 1e3, 0.08}, plucked{-23.5, 0.5, 0.06}, drum{-20.5, 0.07, 0.3};

/// The power of each block that the song's notes would give, in the units of LUFS.
std::vector<double> block_powers(const Song& song) {
  Seconds first = Song::max_length;
  for (const Track& track : song.tracks) {
    if (!track.notes.empty()) first = std::min(first, track.notes.front().start);
  }
  std::vector<double> powers;
  for (const Track& track : song.tracks) {
    const Family& family = track.instrument >= first_drum_kit ? drum
                           : is_plucked(track.instrument)     ? plucked
                                                              : held;
    const double full = std::pow(10, family.lufs / 10) * family.decay_seconds / block_seconds;
    const Controls& controls = *track.controls;
    for (const Note& note : track.notes) {
      const double start = (note.start - first).count();
      const double end =
          start + std::min(note.length.count() + family.ring_seconds, longest_counted);
      double left = 1;  // The share of an endless note's energy that is yet to come.
      for (auto block = static_cast<std::size_t>(start / block_seconds); left > 1e-3; ++block) {
        const double from = std::max(static_cast<double>(block) * block_seconds, start);
        const double to = std::min(static_cast<double>(block + 1) * block_seconds, end);
        if (from >= end) break;
        const Seconds time = first + Seconds{(from + to) / 2};
        const double position = note.velocity / 127.0 * controls.volume.at(time) *
                                controls.expression.at(time) *
                                controls.position(Controller::master_volume, time);
        const double after = std::exp((start - to) / family.decay_seconds);
        if (block >= powers.size()) powers.resize(block + 1);
        powers[block] += full * (left - after) * (position * position) * (position * position);
        left = after;
      }
    }
  }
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

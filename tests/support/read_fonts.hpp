#pragma once

// Looks into a font as a note would.

#include <gtest/gtest.h>

#include <stdexcept>

#include "performance/fonts/reading.hpp"
#include "support/font_files.hpp"

namespace earshot::test {

/// One sample of a note, with its preset's settings added to its instrument's.
struct FontLayer {
  font::Generators generators;
  std::vector<font::Modulator> modulators;
  font::Sample sample;

  [[nodiscard]] float operator[](font::Generator which) const { return generators[which]; }
  /// The sum of the amounts of the modulators with these sources and destination.
  [[nodiscard]] float amount(int source, font::Generator destination, int amount_source = 0) const {
    float sum = 0;
    for (const font::Modulator& each : modulators) {
      if (each.source == source && each.destination == destination &&
          each.amount_source == amount_source)
        sum += each.amount;
    }
    return sum;
  }
};

struct FontNote {
  int key = 60, velocity = 100, bank = 0, program = 0;
};

struct OpenFont {
  explicit OpenFont(const Blob& blob) : OpenFont{open_blob(blob)} {}
  explicit OpenFont(std::unique_ptr<File> opened)
      : file{std::move(opened)}, font{value_of(font::read_font(*file))} {}

  [[nodiscard]] std::vector<FontLayer> layers(FontNote note = {}) const {
    const auto sounds = [&](const font::Zone& zone) {
      return note.key >= zone.lowest_key && note.key <= zone.highest_key &&
             note.velocity >= zone.lowest_velocity && note.velocity <= zone.highest_velocity;
    };
    std::vector<FontLayer> all;
    for (const font::Zone& outer : font.presets.at({note.bank, note.program})) {
      for (const font::Zone& inner : font.instruments.at(outer.target)) {
        if (!sounds(outer) || !sounds(inner)) continue;
        FontLayer layer{inner.generators, font.modulator_lists.at(inner.modulators),
                        font.samples.at(inner.target)};
        for (std::size_t index = 0; index < font::generator_count; ++index)
          layer.generators.values[index] += outer.generators.values[index];
        for (const font::Modulator& each : font.modulator_lists.at(outer.modulators))
          layer.modulators.push_back(each);
        all.push_back(layer);
      }
    }
    return all;
  }
  /// Expects the note to have just one.
  [[nodiscard]] FontLayer layer(FontNote note = {}) const {
    const std::vector<FontLayer> all = layers(note);
    EXPECT_EQ(all.size(), 1) << "on key " << note.key;
    return all.at(0);
  }
  [[nodiscard]] font::SampleAudio audio(const FontLayer& of,
                                        std::int64_t most_frames = INT64_MAX) const {
    return value_of(font::read_sample(*file, of.sample, most_frames));
  }

  std::unique_ptr<File> file;
  font::Font font;

 private:
  template <class T>
  static T value_of(Result<T> result) {
    if (!result) throw std::runtime_error{result.error().message};
    return std::move(*result);
  }
};

/// Why a font cannot be read, or nothing if it can.
inline std::string font_refusal(const Blob& blob) {
  const auto read = font::read_font(*open_blob(blob));
  return read ? "" : read.error().message;
}

}  // namespace earshot::test

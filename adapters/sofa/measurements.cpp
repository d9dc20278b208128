#include "measurements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "grid.hpp"

namespace earshot::sofa {
namespace {

constexpr float min_rate = 8'000;
constexpr float max_rate = 384'000;
constexpr std::size_t min_directions = 4;
constexpr unsigned max_measurements = 100'000;
constexpr double max_lag_seconds = 0.005;
/// Distances within this ratio count as the same.
constexpr float distance_tolerance = 1.1F;

std::string_view attribute(const MYSOFA_ATTRIBUTE* list, std::string_view name) {
  for (; list != nullptr; list = list->next) {
    if (list->name != nullptr && list->value != nullptr && list->name == name) return list->value;
  }
  return {};
}

std::span<const float> values(const MYSOFA_ARRAY& array) {
  return {array.values, array.values == nullptr ? 0 : array.elements};
}

/// SOFA gives a variable either once, or once for each measurement. It may also be absent.
std::span<const float> row(const MYSOFA_ARRAY& array, std::size_t width, std::size_t measurement) {
  const auto all = values(array);
  return all.empty() ? all : all.subspan(all.size() == width ? 0 : measurement * width, width);
}

bool is_spherical(const MYSOFA_ARRAY& array) {
  return attribute(array.attributes, "Type") == "spherical";
}

/// SOFA has x ahead and y to the left, and its azimuth turns left.
Vec3 to_point(std::span<const float> row, bool spherical, Vec3 if_absent = {}) {
  if (row.empty()) return if_absent;
  return spherical ? to_direction(-row[0], row[1]) * row[2] : Vec3{-row[1], row[0], row[2]};
}

Vec3 unit_or(Vec3 vector, Vec3 fallback) {
  return length(vector) > 1e-4F ? vector * (1 / length(vector)) : fallback;
}

/// Where the source is, as the listener sees it. Some rigs turn the listener instead of the source.
Vec3 source_position(const MYSOFA_HRTF& sofa, std::size_t m) {
  const auto place = [m](const MYSOFA_ARRAY& array) {
    return to_point(row(array, 3, m), is_spherical(array));
  };
  const Space usual;
  const Vec3 ahead = unit_or(place(sofa.ListenerView), usual.ahead);
  const Vec3 up = to_point(row(sofa.ListenerUp, 3, m), is_spherical(sofa.ListenerView), usual.up);
  const Vec3 right = unit_or(cross(ahead, up), unit_or(cross(ahead, usual.up), usual.right));
  const Vec3 source = place(sofa.SourcePosition) - place(sofa.ListenerPosition);
  return {dot(source, right), dot(source, ahead), dot(source, cross(right, ahead))};
}

Result<void> check_kind(const MYSOFA_HRTF& sofa) {
  const auto convention = attribute(sofa.attributes, "SOFAConventions");
  const auto type = attribute(sofa.attributes, "DataType");
  if ((convention != "SimpleFreeFieldHRIR" && convention != "GeneralFIR") || type != "FIR") {
    return fail(Errc::bad_table,
                fmt::format("it holds \"{:.40}\" data of type \"{:.10}\", and a head needs "
                            "SimpleFreeFieldHRIR or GeneralFIR data of type FIR",
                            convention, type));
  }
  if (sofa.R != 2) {
    return fail(Errc::bad_table, fmt::format("it has {} receivers, and a head has 2 ears", sofa.R));
  }
  return {};
}

Result<void> check_sizes(const MYSOFA_HRTF& sofa) {
  if (sofa.M > max_measurements) {
    return fail(Errc::over_limit, fmt::format("it has {} measurements, and the limit is {}", sofa.M,
                                              max_measurements));
  }
  const auto has_rows = [&](const MYSOFA_ARRAY& array, std::size_t width) {
    const std::size_t size = values(array).size();
    return size == 0 || size == width || size == width * sofa.M;
  };
  const auto has_all = [](const MYSOFA_ARRAY& array, std::uint64_t size) {
    return size != 0 && values(array).size() == size;
  };
  for (const auto& [name, whole] :
       {std::pair{"Data.IR", has_all(sofa.DataIR, std::uint64_t{2} * sofa.M * sofa.N)},
        {"Data.SamplingRate", !values(sofa.DataSamplingRate).empty()},
        {"Data.Delay", has_rows(sofa.DataDelay, 2)},
        {"SourcePosition",
         !values(sofa.SourcePosition).empty() && has_rows(sofa.SourcePosition, 3)},
        {"ListenerPosition", has_rows(sofa.ListenerPosition, 3)},
        {"ListenerView", has_rows(sofa.ListenerView, 3)},
        {"ListenerUp", has_rows(sofa.ListenerUp, 3)}}) {
    if (!whole) {
      return fail(Errc::bad_table,
                  fmt::format("it is damaged: {} is missing or has the wrong size", name));
    }
  }
  return {};
}

Result<double> read_rate(const MYSOFA_HRTF& sofa) {
  const auto rates = values(sofa.DataSamplingRate);
  if (!(rates[0] >= min_rate && rates[0] <= max_rate)) {
    return fail(Errc::over_limit, fmt::format("its sample rate is {} Hz, and must be from {} to {}",
                                              rates[0], min_rate, max_rate));
  }
  if (std::ranges::count(rates, rates[0]) != std::ssize(rates)) {
    return fail(Errc::bad_table, "its measurements have different sample rates");
  }
  return rates[0];
}

/// Keeps the distance that has the most measurements, or the farthest such, and makes it 1.
void keep_one_distance(std::vector<Measurement>& list) {
  std::vector<float> distances;
  for (const Measurement& each : list) distances.push_back(length(each.direction));
  std::ranges::sort(distances);
  float nearest = 0;
  std::ptrdiff_t most = 0;
  for (auto from = distances.begin(); from != distances.end(); ++from) {
    const auto count = std::upper_bound(from, distances.end(), *from * distance_tolerance) - from;
    if (count < most) continue;
    most = count;
    nearest = *from;
  }
  std::erase_if(list, [&](const Measurement& each) {
    return length(each.direction) < nearest ||
           length(each.direction) > nearest * distance_tolerance;
  });
  for (Measurement& each : list) each.direction = each.direction * (1 / length(each.direction));
}

bool is_silent(std::span<const float> response) {
  return std::ranges::none_of(response, [](float sample) { return std::isnormal(sample); });
}

}  // namespace

Result<Measurements> read_measurements(const MYSOFA_HRTF& sofa) {
  const auto rate = check_kind(sofa).and_then([&] { return check_sizes(sofa); }).and_then([&] {
    return read_rate(sofa);
  });
  if (!rate) return fail(rate.error());

  Measurements measurements{.rate = *rate};
  for (std::size_t m = 0; m < sofa.M; ++m) {
    const auto both = row(sofa.DataIR, std::size_t{2} * sofa.N, m);
    const auto delays = row(sofa.DataDelay, 2, m);
    const Measurement each{.direction = source_position(sofa, m),
                           .responses = {both.first(sofa.N), both.last(sofa.N)},
                           .left_lag = delays.empty() ? 0 : (delays[0] - delays[1]) / *rate};
    const auto damaged = [m](std::string_view cause) {
      return fail(Errc::bad_table, fmt::format("it is damaged: measurement {} {}", m + 1, cause));
    };
    if (!std::isnormal(length(each.direction))) return damaged("has no direction");
    if (!std::ranges::all_of(both, [](float sample) { return std::isfinite(sample); })) {
      return damaged("has a sample that is not a finite number");
    }
    if (!(std::abs(each.left_lag) <= max_lag_seconds)) {
      return damaged(fmt::format("delays the ears by {} and {} samples", delays[0], delays[1]));
    }
    // Some sets mark a direction that was not measured with silence.
    if (std::ranges::none_of(each.responses, is_silent)) measurements.list.push_back(each);
  }
  keep_one_distance(measurements.list);

  std::vector<Vec3> distinct;
  for (const Measurement& each : measurements.list) {
    const auto is_same = [&](Vec3 other) { return length(other - each.direction) < 0.1F; };
    if (std::ranges::none_of(distinct, is_same)) distinct.push_back(each.direction);
    if (distinct.size() == min_directions) return measurements;
  }
  return fail(Errc::bad_table, fmt::format("it has sound from {} directions, and a head needs {}",
                                           distinct.size(), min_directions));
}

}  // namespace earshot::sofa

// Prints src/mixer/spatial/kemar_table.inc, given MIT's KEMAR head as a SOFA file.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <vector>

#include "earshot/sofa.hpp"

namespace {

using earshot::Hrtf;

constexpr float unit = 1e-4F;
constexpr float delay_unit = 1e-7F;

void print_row(const std::vector<long>& row) { fmt::print("{{{}}},\n", fmt::join(row, ",")); }

void print_table(const Hrtf& hrtf) {
  fmt::print(
      "// Written by `make kemar-table`. Do not edit it.\n"
      "// Fitted from the KEMAR measurements of Bill Gardner and Keith Martin, MIT Media Lab, "
      "1994.\n"
      "\nconstexpr float kemar_unit = {:e}F;\nconstexpr float kemar_delay_unit = {:e}F;\n",
      unit, delay_unit);
  fmt::print("\nconstexpr KemarRing kemar_rings[] = {{\n");
  for (const Hrtf::Ring& ring : hrtf.rings) {
    print_row({std::lround(ring.elevation_degrees), static_cast<long>(ring.points.size())});
  }
  fmt::print("}};\n\n// A row has one tap of every filter.\n");
  fmt::print("constexpr std::int16_t kemar_taps[][{}] = {{\n", Hrtf::filter_count);
  for (int tap = 0; tap < Hrtf::taps; ++tap) {
    std::vector<long> row;
    for (const auto& filter : hrtf.filters) row.push_back(std::lround(filter[tap] / unit));
    print_row(row);
  }
  fmt::print("}};\n\n// A row has the weights and the delay of one point, ring after ring.\n");
  fmt::print("constexpr std::int16_t kemar_left_ears[][{}] = {{\n", Hrtf::filter_count + 1);
  for (const Hrtf::Ring& ring : hrtf.rings) {
    for (const auto& [left, right] : ring.points) {
      std::vector<long> row;
      for (const float weight : left.weights) row.push_back(std::lround(weight / unit));
      row.push_back(std::lround(left.delay_seconds / delay_unit));
      print_row(row);
    }
  }
  fmt::print("}};\n");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    fmt::print(stderr, "usage: write_kemar_table KEMAR.sofa\n");
    return 2;
  }
  const auto hrtf = earshot::fit_hrtf(argv[1]);
  if (!hrtf) {
    earshot::print_problem(hrtf.error());
    return 1;
  }
  print_table(*hrtf);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

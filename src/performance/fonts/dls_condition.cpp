#include "performance/fonts/dls_condition.hpp"

#include <optional>
#include <vector>

namespace earshot::font {
namespace {

enum class Operation : std::uint16_t {
  bitwise_and = 1,
  bitwise_or,
  bitwise_xor,
  add,
  subtract,
  multiply,
  divide,
  logical_and,
  logical_or,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  logical_not,
  constant,
  query,
  query_supported,
};

constexpr std::uint32_t truth(bool holds) { return holds ? 0xffff'ffff : 0; }

/// The first four bytes of a query's GUID tell the standard ones apart.
std::optional<std::uint32_t> answer(std::uint32_t query) {
  switch (query) {
    case 0x178f2f24:  // General MIDI, GS and XG sounds in hardware.
    case 0x178f2f25:
    case 0x178f2f26:
      return truth(false);
    case 0x178f2f27:  // DLS levels 1 and 2.
    case 0xf14599e5:
      return truth(true);
    case 0x178f2f28:  // Bytes of memory for samples.
      return INT32_MAX;
    case 0x2a91f713:  // The rate of playback.
      return 48'000;
    default:
      return std::nullopt;
  }
}

/// `x` is the top of the stack.
std::optional<std::uint32_t> combine(Operation operation, std::uint32_t x, std::uint32_t y) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case bitwise_and: return x & y;
    case bitwise_or: return x | y;
    case bitwise_xor: return x ^ y;
    case add: return x + y;
    case subtract: return x - y;
    case multiply: return x * y;
    case divide: return y == 0 ? 0 : x / y;
    case logical_and: return truth(x != 0 && y != 0);
    case logical_or: return truth(x != 0 || y != 0);
    case less: return truth(x < y);
    case less_or_equal: return truth(x <= y);
    case greater: return truth(x > y);
    case greater_or_equal: return truth(x >= y);
    case equal: return truth(x == y);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

bool dls_condition_holds(Bytes program) {
  std::vector<std::uint32_t> stack;
  for (std::size_t at = 0; at + 2 <= program.size(); at += 2) {
    const auto operation = static_cast<Operation>(program.little(at, 2));
    const std::uint32_t operand = program.little(at + 2, 4);
    if (operation == Operation::constant) {
      stack.push_back(operand);
      at += 4;
    } else if (operation == Operation::query || operation == Operation::query_supported) {
      const auto value = answer(operand);
      stack.push_back(operation == Operation::query ? value.value_or(0) : truth(value.has_value()));
      at += 16;
    } else if (operation == Operation::logical_not && !stack.empty()) {
      stack.back() = truth(stack.back() == 0);
    } else {
      if (stack.size() < 2) return false;
      const auto value = combine(operation, stack.back(), stack[stack.size() - 2]);
      if (!value) return false;
      stack.pop_back();
      stack.back() = *value;
    }
  }
  return !stack.empty() && stack.back() != 0;
}

}  // namespace earshot::font

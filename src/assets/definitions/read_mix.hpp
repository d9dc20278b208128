#pragma once

#include "assets/definitions/field.hpp"
#include "earshot/mix.hpp"

namespace earshot {

/// Reads `bus`, `snapshot` and `dialogue_lead` from the file's root. The file's own buses are
/// numbered in the order of their names.
[[nodiscard]] MixSetup read_mix(Field root);

[[nodiscard]] std::optional<Bus> find_bus(const MixSetup& mix, std::string_view name);
/// The bus that the field's text names.
[[nodiscard]] Bus read_bus_name(Field field, const MixSetup& mix);

}  // namespace earshot

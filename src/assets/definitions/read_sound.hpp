#pragma once

#include "assets/definitions/field.hpp"
#include "earshot/definitions.hpp"

namespace earshot {

/// Reads one `[sound.NAME]`, apart from its name.
[[nodiscard]] SoundDefinition read_sound(Field field, const MixSetup& mix);
/// Checks the name of a sound or a file, which is the field's key or its text.
[[nodiscard]] AssetName read_asset_name(Field field, std::string_view name);

}  // namespace earshot

#pragma once

// Warcraft III's files, sound rules and script natives, built on Earshot's public API. Link
// `Earshot::warcraft3`.

#include "earshot/warcraft3/archive.hpp"
#include "earshot/warcraft3/audio.hpp"
#include "earshot/warcraft3/data.hpp"
#include "earshot/warcraft3/inspect.hpp"
#include "earshot/warcraft3/natives.hpp"

#pragma once

#include "earshot/audio_info.hpp"
#include "earshot/client.hpp"
#include "earshot/enet.hpp"
#include "earshot/engine.hpp"
#include "earshot/file_watcher.hpp"
#include "earshot/keyboard.hpp"
#include "earshot/server.hpp"
#include "earshot/simulated_link.hpp"
#include "earshot/song_audio.hpp"
#include "earshot/song_file.hpp"

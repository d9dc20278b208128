find_package(CLI11 CONFIG REQUIRED)
# The C++ build of Lua raises errors as exceptions, so destructors run on the way out.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

# What the studio shares with the command: scenes, their server, and reading and writing songs.
add_library(earshot_stage STATIC
  hands.cpp input.cpp map_input.cpp scene_connection.cpp scene_messages.cpp scene_server.cpp
  seat.cpp song_input.cpp song_offers.cpp terminal.cpp trace.cpp trace_file.cpp
  scene/gigs.cpp scene/lua_arguments.cpp scene/lua_music.cpp scene/lua_performances.cpp
  scene/lua_scene.cpp scene/lua_sounds.cpp scene/lua_warcraft3.cpp scene/lua_world.cpp
  scene/orders.cpp scene/sandbox.cpp scene/stage.cpp scene/watchdog.cpp)
target_include_directories(earshot_stage PUBLIC .)
target_compile_definitions(earshot_stage INTERFACE EARSHOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(earshot_stage
  PUBLIC Earshot::enet Earshot::sdl Earshot::warcraft3_midi CLI11::CLI11 fmt::fmt
         nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Earshot::quake2 PkgConfig::fluidsynth PkgConfig::lua)

add_executable(earshot
  audio_writer.cpp convert_command.cpp info_command.cpp inspect_command.cpp join_command.cpp main.cpp
  play_command.cpp render_command.cpp serve_command.cpp session.cpp slice_command.cpp
  song_commands.cpp studio_command.cpp)
target_link_libraries(earshot PRIVATE earshot_stage PkgConfig::sndfile)

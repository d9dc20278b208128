find_package(OpenGL REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
find_file(EARSHOT_STUDIO_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF REQUIRED)

add_executable(earshot-studio
  document.cpp file_dialog.cpp keyboard_tab.cpp main.cpp options_dialog.cpp piano_roll.cpp
  settings.cpp song_tab.cpp speaker.cpp studio.cpp widgets.cpp window.cpp workshop.cpp world.cpp
  world_map.cpp world_tab.cpp)
target_compile_definitions(earshot-studio PRIVATE EARSHOT_STUDIO_FONT="${EARSHOT_STUDIO_FONT}")
target_link_libraries(earshot-studio PRIVATE
  earshot_stage Earshot::rtmidi PkgConfig::imgui SDL2::SDL2 OpenGL::GL ${CMAKE_DL_LIBS})

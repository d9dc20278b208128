find_package(nlohmann_json CONFIG REQUIRED)
find_library(STORM_LIBRARY storm REQUIRED)
find_path(STORM_INCLUDE_DIR StormLib.h REQUIRED)

add_library(earshot_warcraft3
  archive.cpp audio.cpp data.cpp ear.cpp handles.cpp inspect.cpp music.cpp natives.cpp save.cpp
  script.cpp sound_files.cpp sound_list.cpp tables.cpp units.cpp)
add_library(Earshot::warcraft3 ALIAS earshot_warcraft3)
target_include_directories(earshot_warcraft3 PUBLIC include)
target_include_directories(earshot_warcraft3 SYSTEM PRIVATE ${STORM_INCLUDE_DIR})
target_link_libraries(earshot_warcraft3
  PUBLIC earshot_server PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${STORM_LIBRARY})

if(EARSHOT_CLIENT)
  add_library(earshot_warcraft3_midi midi.cpp)
  add_library(Earshot::warcraft3_midi ALIAS earshot_warcraft3_midi)
  target_link_libraries(earshot_warcraft3_midi
    PUBLIC earshot_warcraft3 earshot_client PRIVATE fmt::fmt)
endif()

earshot_library(warcraft3
  archive.cpp audio.cpp data.cpp ear.cpp handles.cpp inspect.cpp mix.cpp music.cpp natives.cpp
  save.cpp script.cpp sound_files.cpp sound_list.cpp tables.cpp units.cpp)
earshot_headers(earshot_warcraft3 ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_link_libraries(earshot_warcraft3
  PUBLIC earshot_server PRIVATE fmt::fmt nlohmann_json::nlohmann_json StormLib::storm)

if(EARSHOT_CLIENT)
  earshot_library(warcraft3_midi midi.cpp)
  target_link_libraries(earshot_warcraft3_midi
    PUBLIC earshot_warcraft3 earshot_client PRIVATE fmt::fmt)
endif()

# Reads the game's archives, tables, skins and sound lists.
add_library(earshot_warcraft3_data OBJECT
  archive.cpp data.cpp sound_files.cpp sound_list.cpp tables.cpp)
target_include_directories(earshot_warcraft3_data PUBLIC ../include ../..)
target_link_libraries(earshot_warcraft3_data PUBLIC earshot_server EarshotDep::fmt PRIVATE EarshotDep::storm)

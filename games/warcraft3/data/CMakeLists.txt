# Reads the game's archives, tables, skins, object data and sound lists.
add_library(earshot_warcraft3_data OBJECT
  archive.cpp campaign.cpp data.cpp deaths.cpp map_folder.cpp mpq.cpp named_files.cpp object_data.cpp
  object_types.cpp read_ahead.cpp sound_files.cpp sound_list.cpp tables.cpp)
target_include_directories(earshot_warcraft3_data PUBLIC ../include ../..)
target_link_libraries(earshot_warcraft3_data
  PUBLIC earshot_server EarshotDep::fmt PRIVATE EarshotDep::storm EarshotDep::utf8proc)

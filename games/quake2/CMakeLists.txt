add_library(earshot_quake2 pak.cpp sound_message.cpp sounds.cpp)
add_library(Earshot::quake2 ALIAS earshot_quake2)
target_include_directories(earshot_quake2 PUBLIC include)
target_link_libraries(earshot_quake2 PUBLIC earshot_server PRIVATE fmt::fmt)

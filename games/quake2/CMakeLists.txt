earshot_library(quake2 pak.cpp sound_message.cpp sounds.cpp)
earshot_headers(earshot_quake2 ${CMAKE_CURRENT_SOURCE_DIR}/include)
target_link_libraries(earshot_quake2 PUBLIC earshot_server PRIVATE EarshotDep::fmt)

pkg_check_modules(rtmidi REQUIRED IMPORTED_TARGET rtmidi)

add_library(earshot_rtmidi midi_input.cpp)
add_library(Earshot::rtmidi ALIAS earshot_rtmidi)
target_link_libraries(earshot_rtmidi PUBLIC earshot_client PRIVATE fmt::fmt PkgConfig::rtmidi)

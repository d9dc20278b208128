earshot_library(rtmidi midi_input.cpp)
target_link_libraries(earshot_rtmidi PUBLIC earshot_client PRIVATE fmt::fmt PkgConfig::rtmidi)

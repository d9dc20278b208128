earshot_library(rtmidi midi_input.cpp)
target_link_libraries(earshot_rtmidi PUBLIC earshot_client PRIVATE fmt::fmt PkgConfig::rtmidi)
target_include_directories(earshot_rtmidi SYSTEM PRIVATE ${READERWRITERQUEUE_DIR})

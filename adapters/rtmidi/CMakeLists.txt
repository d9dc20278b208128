earshot_library(rtmidi midi_input.cpp)
target_link_libraries(earshot_rtmidi PUBLIC earshot_client PRIVATE EarshotDep::fmt EarshotDep::rtmidi)
target_link_libraries(earshot_rtmidi PRIVATE $<BUILD_INTERFACE:EarshotDep::readerwriterqueue>)

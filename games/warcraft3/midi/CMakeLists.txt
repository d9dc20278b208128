# Plays the game's MIDI ambience. It is a library of its own because it needs the client.
earshot_library(warcraft3_midi midi.cpp)
target_include_directories(earshot_warcraft3_midi PRIVATE ../..)
target_link_libraries(earshot_warcraft3_midi
  PUBLIC earshot_warcraft3 earshot_client PRIVATE EarshotDep::fmt)

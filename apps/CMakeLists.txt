# Includes name their folder and point one way: common <- scene <- cli and studio.
add_subdirectory(common)
add_subdirectory(scene)

earshot_require(cli11)
add_subdirectory(cli)
if(EARSHOT_STUDIO)
  add_subdirectory(studio)
endif()

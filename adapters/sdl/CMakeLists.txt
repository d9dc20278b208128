earshot_library(sdl engine.cpp engine_options.cpp sdl_device.cpp)
target_link_libraries(earshot_sdl
  PUBLIC earshot_client earshot_server
  PRIVATE EarshotDep::sdl2 EarshotDep::threads)

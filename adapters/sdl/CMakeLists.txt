find_package(SDL2 2.24 CONFIG REQUIRED)

add_library(earshot_sdl engine.cpp sdl_device.cpp)
add_library(Earshot::sdl ALIAS earshot_sdl)
target_link_libraries(earshot_sdl
  PUBLIC earshot_client earshot_server
  PRIVATE SDL2::SDL2 Threads::Threads)

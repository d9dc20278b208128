cmake_minimum_required(VERSION 3.25)
project(Earshot VERSION 0.1.0 DESCRIPTION "The audio engine for multiplayer games" LANGUAGES CXX)

include(CMakeDependentOption)
option(EARSHOT_CLIENT "Build the client, mixer and decoders; a dedicated server needs none" ON)
cmake_dependent_option(EARSHOT_SDL "Build the SDL2 sound device and Engine" ON EARSHOT_CLIENT OFF)
cmake_dependent_option(EARSHOT_APPS "Build the earshot command and the examples"
                       ${PROJECT_IS_TOP_LEVEL} EARSHOT_SDL OFF)
cmake_dependent_option(EARSHOT_TESTS "Build the tests" OFF EARSHOT_APPS OFF)
cmake_dependent_option(EARSHOT_BENCH "Build the benchmarks" OFF EARSHOT_APPS OFF)
option(EARSHOT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Options are structs with defaults, so leaving fields out is the normal way to write them.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                      -Wno-missing-field-initializers $<$<BOOL:${EARSHOT_WERROR}>:-Werror>)
endif()

include(cmake/Dependencies.cmake)
add_subdirectory(src)

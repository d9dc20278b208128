# The tests of the mixer and of stored formats, as a project that needs only the libraries.
# tools/test-arm cross-builds it.
cmake_minimum_required(VERSION 3.25)
project(EarshotOnArm LANGUAGES CXX)

set(EARSHOT_ENET OFF)
set(EARSHOT_SDL OFF)
set(EARSHOT_WARCRAFT3 OFF)
add_subdirectory(../.. earshot EXCLUDE_FROM_ALL)
find_package(GTest CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
pkg_check_modules(others REQUIRED IMPORTED_TARGET sndfile zlib)

set(sources kernels_test musician_test placement_test quality_test reverb_test save_test voices_test
            support/allocations support/disk support/game)
list(TRANSFORM sources REPLACE ".+" "../\\0.cpp")
add_executable(arm_tests ${sources})
target_include_directories(arm_tests PRIVATE .. ../../src)
target_compile_options(arm_tests PRIVATE -O1)
target_compile_definitions(arm_tests PRIVATE ZLIB_CONST EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}/../..")
target_link_libraries(arm_tests PRIVATE
  Earshot::client Earshot::server GTest::gmock_main rapidcheck fmt::fmt hwy::hwy PkgConfig::others)

find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(encoders REQUIRED IMPORTED_TARGET sndfile flac ogg)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(earshot_tests ${sources})
target_include_directories(earshot_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(earshot_tests PRIVATE
  EARSHOT_COMMAND="$<TARGET_FILE:earshot>" EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising test bodies any further costs more to compile than it saves to run.
target_compile_options(earshot_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(earshot_tests PRIVATE
  Earshot::enet Earshot::quake2 Earshot::sdl GTest::gmock_main rapidcheck nlohmann_json::nlohmann_json fmt::fmt
  PkgConfig::encoders)
add_dependencies(earshot_tests earshot)

include(GoogleTest)
gtest_discover_tests(earshot_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")

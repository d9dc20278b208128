# It is compiled with the tests too, so that warnings and clang-tidy see it.
add_library(earshot_fuzz_targets OBJECT file_targets.cpp main.cpp network_targets.cpp)
target_include_directories(earshot_fuzz_targets PRIVATE
  .. ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/games)
target_compile_definitions(earshot_fuzz_targets PRIVATE
  ZLIB_CONST EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(earshot_fuzz_targets PRIVATE $<$<CONFIG:Release>:-O0>)
target_link_libraries(earshot_fuzz_targets PUBLIC
  Earshot::client Earshot::quake2 Earshot::warcraft3 fmt::fmt PkgConfig::codecs ZLIB::ZLIB)

if(EARSHOT_FUZZ)
  # The mixer parses nothing, and tracing its loops would take most of the time. It is still sanitized.
  file(GLOB mixer ${PROJECT_SOURCE_DIR}/src/mixer/*.cpp)
  set_source_files_properties(${mixer} TARGET_DIRECTORY earshot_client
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
  add_executable(earshot_fuzz ../support/disk.cpp)
  target_include_directories(earshot_fuzz PRIVATE ..)
  target_link_libraries(earshot_fuzz PRIVATE earshot_fuzz_targets)
  target_link_options(earshot_fuzz PRIVATE -fsanitize=fuzzer)
endif()

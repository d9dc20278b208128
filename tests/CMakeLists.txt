find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
pkg_check_modules(encoders REQUIRED IMPORTED_TARGET sndfile flac ogg)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(earshot_test_support OBJECT ${support})
target_include_directories(earshot_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(earshot_test_support PUBLIC
  EARSHOT_COMMAND="$<TARGET_FILE:earshot>" EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=)
  target_compile_definitions(earshot_test_support PUBLIC EARSHOT_SANITIZED)
endif()
# Optimising test bodies any further costs more to compile than it saves to run.
target_compile_options(earshot_test_support PUBLIC $<$<CONFIG:Release>:-O1>)
target_link_libraries(earshot_test_support PUBLIC
  Earshot::enet Earshot::quake2 Earshot::sdl GTest::gmock_main rapidcheck
  nlohmann_json::nlohmann_json fmt::fmt PkgConfig::encoders ZLIB::ZLIB)

function(add_tests target label pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE earshot_test_support ${ARGN})
  add_dependencies(${target} earshot earshot-studio earshot_c_server earshot_web_page)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${label} TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

set(adapters Earshot::c Earshot::nats Earshot::rtmidi Earshot::warcraft3_midi PkgConfig::rtmidi
  StormLib::storm)
add_tests(earshot_tests plain *_test.cpp ${adapters})

# These start daemons and a browser, which they need only when they run.
add_tests(earshot_system_tests system system/*_test.cpp ${adapters})
find_program(NATS_SERVER nats-server PATHS /usr/sbin)
target_compile_definitions(earshot_system_tests PRIVATE
  NATS_SERVER="$<IF:$<BOOL:${NATS_SERVER}>,${NATS_SERVER},nats-server>")

file(GLOB sources CONFIGURE_DEPENDS packages/*_test.cpp)
add_executable(earshot_package_tests ${sources})
target_link_libraries(earshot_package_tests PRIVATE earshot_test_support)
if(EARSHOT_FFMPEG)
  add_tests(earshot_ffmpeg_tests ffmpeg ffmpeg/*_test.cpp Earshot::ffmpeg)
endif()

earshot_require(gmock rapidcheck sndfile flac ogg)
include(GoogleTest)

# The programs share the support library's precompiled header, so they all need the same flags.
# Otherwise the library would get -fPIC, the programs -fPIE, and only some of them -pthread.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-pthread>)

file(GLOB_RECURSE support CONFIGURE_DEPENDS support/*.cpp)
earshot_for_this_system(support)
add_library(earshot_test_support OBJECT ${support})
target_include_directories(earshot_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
set_source_files_properties(support/paths.cpp install/install_test.cpp PROPERTIES
  COMPILE_DEFINITIONS "EARSHOT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";EARSHOT_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")
set(timeout 300)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=)
  target_compile_definitions(earshot_test_support PUBLIC EARSHOT_SANITIZED)
  set(timeout 900)  # The soak takes over two minutes there, on an idle machine.
endif()
# Optimising test bodies any further costs more to compile than it saves to run.
target_compile_options(earshot_test_support PUBLIC $<$<CONFIG:Release>:-O1>)
if(EARSHOT_FUZZ)
  # The fuzzer's tracing would only slow the tests down.
  target_compile_options(earshot_test_support PUBLIC -fno-sanitize=fuzzer-no-link)
endif()
target_link_libraries(earshot_test_support PUBLIC
  Earshot::client Earshot::server EarshotDep::gmock EarshotDep::rapidcheck
  EarshotDep::json EarshotDep::fmt EarshotDep::flac EarshotDep::ogg EarshotDep::sndfile EarshotDep::zlib)
# None of Earshot's own headers is here, so that a change to one rebuilds only its users.
target_precompile_headers(earshot_test_support PRIVATE
  <algorithm> <chrono> <deque> <filesystem> <functional> <future> <map> <random> <ranges> <set>
  <span> <thread> <variant> <fmt/format.h> <gmock/gmock.h> <rapidcheck.h> <tl/expected.hpp>)

# Adds the program earshot_NAME_tests, from every test file in FOLDERS. NAME is its label in CTest.
# RUNS names the targets that it starts or installs. CTest does not run a MANUAL program.
function(add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg MANUAL "" "FOLDERS;LINKS;RUNS")
  set(target earshot_${name}_tests)
  list(TRANSFORM arg_FOLDERS APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  earshot_for_this_system(sources)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE earshot_test_support ${arg_LINKS})
  target_precompile_headers(${target} REUSE_FROM earshot_test_support)
  if(arg_RUNS)
    add_dependencies(${target} ${arg_RUNS})
  endif()
  if(WIN32)
    # Wine takes too long to start a process for each test.
    add_test(NAME ${name} COMMAND ${target} --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES TIMEOUT 3000 ENVIRONMENT "RC_PARAMS=seed=1")
  elseif(NOT arg_MANUAL)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      PROPERTIES LABELS ${name} TIMEOUT ${timeout} ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
endfunction()

add_tests(core FOLDERS api assets effects mixer net performance soundtrack speech world)
if(EARSHOT_QUAKE2)
  add_tests(quake2 FOLDERS games/quake2 LINKS Earshot::quake2_client)
endif()
if(EARSHOT_WARCRAFT3)
  add_tests(warcraft3 FOLDERS games/warcraft3 LINKS Earshot::warcraft3_client EarshotDep::storm)
endif()
if(EARSHOT_QUAKE2 AND EARSHOT_WARCRAFT3)
  add_tests(binding FOLDERS bindings LINKS Earshot::c)
endif()
if(WIN32)
  return()  # The rest need a POSIX shell, or libraries that the Windows SDK lacks.
endif()

add_tests(without_codecs FOLDERS assets/without_codecs)
# The linker takes this copy of the file in place of the library's.
target_sources(earshot_without_codecs_tests PRIVATE ../src/assets/codecs/codec_switches.cpp)
set_source_files_properties(../src/assets/codecs/codec_switches.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "EARSHOT_WITHOUT_FLAC;EARSHOT_WITHOUT_MP3;EARSHOT_WITHOUT_OPUS;EARSHOT_WITHOUT_VORBIS")

earshot_require(eigen fluidsynth)
add_tests(oracle FOLDERS oracles LINKS EarshotDep::eigen EarshotDep::fluidsynth)
target_sources(earshot_oracle_tests PRIVATE oracles/likeness.cpp)
# FluidSynth's compile definitions do not match those of the precompiled header.
set_target_properties(earshot_oracle_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

if(TARGET earshot_binding_tests)
  # It calls functions that the shared library hides.
  add_tests(c_fields FOLDERS bindings/fields LINKS earshot_c_client_half earshot_c_shared_half)
  target_include_directories(earshot_c_fields_tests PRIVATE ${PROJECT_SOURCE_DIR}/bindings/c)
endif()
if(TARGET Earshot::c_engine)
  add_tests(c_engine FOLDERS bindings/engine LINKS Earshot::c_engine)
  add_subdirectory(love)
endif()
if(EARSHOT_APPS)
  # tools/test-codec-switches runs this against other builds of the library.
  add_executable(earshot_play_files assets/without_codecs/play_files.c)
  target_link_libraries(earshot_play_files PRIVATE Earshot::c)
  add_executable(earshot_first_c_style bindings/first_c_style.c)
  set_target_properties(earshot_first_c_style PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  # They are linked as C++ so that they get any sanitizer's flags.
  set_target_properties(earshot_play_files earshot_first_c_style PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(earshot_first_c_style PRIVATE Earshot::c)
  add_test(NAME C.AProgramForVersion0_1StillWorks COMMAND earshot_first_c_style)
  set_tests_properties(C.AProgramForVersion0_1StillWorks PROPERTIES LABELS binding TIMEOUT 300)
endif()

foreach(adapter enet ffmpeg nats openmpt sdl webrtc)
  if(TARGET Earshot::${adapter})
    add_tests(${adapter} FOLDERS adapters/${adapter} LINKS Earshot::${adapter})
  endif()
endforeach()

if(EARSHOT_OPENAL)
  earshot_require(openal_headers)
  add_tests(openal FOLDERS openal LINKS EarshotDep::openal_headers ${CMAKE_DL_LIBS} RUNS earshot_openal)
  set_source_files_properties(openal/devices_test.cpp PROPERTIES
    COMPILE_DEFINITIONS OPENAL_HEADERS="${EARSHOT_openal_headers_INCLUDE_DIR}")
endif()

if(EARSHOT_OPENAL AND EARSHOT_APPS)
  earshot_require(ebur128)
  add_tests(real_game FOLDERS real_games LINKS EarshotDep::ebur128 EarshotDep::openal_headers ${CMAKE_DL_LIBS}
    RUNS earshot_openal earshot_call_recorder MANUAL)
  target_sources(earshot_real_game_tests PRIVATE real_games/replay.cpp)
endif()

if(EARSHOT_SODIUM)
  add_tests(sodium FOLDERS adapters/sodium LINKS Earshot::sodium EarshotDep::sodium)
  target_include_directories(earshot_sodium_tests PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
endif()

if(EARSHOT_SOFA)
  add_tests(sofa FOLDERS adapters/sofa LINKS Earshot::sofa EarshotDep::eigen EarshotDep::mysofa)
  target_sources(earshot_sofa_tests PRIVATE adapters/sofa/ears.cpp)
  target_include_directories(earshot_sofa_tests PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
  find_file(KEMAR_SOFA MIT_KEMAR_normal_pinna.sofa PATH_SUFFIXES share/libmysofa REQUIRED)
  target_compile_definitions(earshot_sofa_tests PRIVATE KEMAR_SOFA="${KEMAR_SOFA}")
endif()

if(EARSHOT_EXAMPLES AND EARSHOT_ENET)
  add_tests(app FOLDERS apps LINKS Earshot::enet Earshot::warcraft3_midi EarshotDep::storm RUNS earshot)
  add_tests(example FOLDERS examples LINKS example_shooter_game Earshot::warcraft3 EarshotDep::storm
    RUNS example_quake2_host example_shooter example_small_game example_warcraft3_host)
  set_source_files_properties(apps/other_formats_command_test.cpp PROPERTIES COMPILE_DEFINITIONS
    BUILT_ADAPTERS="$<$<BOOL:${EARSHOT_FFMPEG}>:FFmpeg>,$<$<BOOL:${EARSHOT_OPENMPT}>:libopenmpt>")
  set_source_files_properties(apps/speakers_command_test.cpp PROPERTIES
    COMPILE_DEFINITIONS KEMAR_SOFA="${KEMAR_SOFA}")
endif()

if(EARSHOT_STUDIO)
  add_tests(studio FOLDERS studio LINKS earshot_studio_model)
endif()

if(EARSHOT_APPS AND EARSHOT_INSTALL)
  add_tests(install FOLDERS install RUNS earshot earshot_c earshot_c_engine earshot_c_server)
  add_tests(package FOLDERS packages RUNS earshot MANUAL)
  add_tests(sdk FOLDERS sdk RUNS earshot MANUAL)
endif()

if(EARSHOT_WEB)
  # These start daemons and a browser, which they need only when they run.
  add_tests(system FOLDERS system
    LINKS Earshot::enet Earshot::nats Earshot::rtmidi Earshot::sdl EarshotDep::rtmidi
    RUNS earshot earshot-studio earshot_web_page example_love)
  find_program(NATS_SERVER nats-server PATHS /usr/sbin)
  target_compile_definitions(earshot_system_tests PRIVATE
    NATS_SERVER="$<IF:$<BOOL:${NATS_SERVER}>,${NATS_SERVER},nats-server>")
endif()

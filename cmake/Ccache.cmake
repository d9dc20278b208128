find_program(CCACHE_PROGRAM ccache)
if(NOT CCACHE_PROGRAM)
  return()
endif()

set(CMAKE_CXX_COMPILER_LAUNCHER env
  # These let a checkout in another folder use the same cache entries.
  CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
  # ccache needs the first two for a file that uses a precompiled header, and the others because
  # that header is often less than a second old.
  CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime
  ${CCACHE_PROGRAM})
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Clang's precompiled headers hold absolute paths, so another checkout could not use them.
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# A project of its own. It uses an installed Earshot, or with -DEARSHOT_GIT=URL fetches one.
cmake_minimum_required(VERSION 3.25)
project(TwoClients LANGUAGES C CXX)

if(EARSHOT_GIT)
  include(FetchContent)
  FetchContent_Declare(Earshot GIT_REPOSITORY ${EARSHOT_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(Earshot)
else()
  find_package(Earshot 0.1 REQUIRED)
endif()

add_executable(two_clients_c two_clients.c)
target_link_libraries(two_clients_c PRIVATE Earshot::c)

if(NOT TARGET Earshot::client)
  return()  # The SDK has only the C libraries.
endif()

add_executable(two_clients two_clients.cpp)
target_link_libraries(two_clients PRIVATE Earshot::client Earshot::server)

add_executable(small_game small_game.cpp)
target_link_libraries(small_game PRIVATE Earshot::client Earshot::server)

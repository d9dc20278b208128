add_executable(make_shooter_sounds make_sounds.cpp)
target_compile_features(make_shooter_sounds PRIVATE cxx_std_20)
set(sounds ${PROJECT_BINARY_DIR}/shooter_sounds)
add_custom_command(OUTPUT ${sounds}/sounds.toml
  COMMAND ${CMAKE_COMMAND} -E make_directory ${sounds}
  COMMAND make_shooter_sounds ${sounds}
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/sounds.toml ${sounds}
  DEPENDS make_shooter_sounds sounds.toml)

add_library(example_shooter_game STATIC game.cpp)
target_include_directories(example_shooter_game PUBLIC ..)
target_link_libraries(example_shooter_game PUBLIC Earshot::client Earshot::server)

add_executable(example_shooter main.cpp ${sounds}/sounds.toml)
target_link_libraries(example_shooter PRIVATE example_shooter_game Earshot::sdl)

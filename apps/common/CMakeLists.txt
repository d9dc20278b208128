# Helpers for files, songs, time and signals. They know nothing of scenes.
add_library(earshot_app_common STATIC input_files.cpp quiet.cpp signals.cpp song_files.cpp)
target_include_directories(earshot_app_common PUBLIC ..)
target_compile_definitions(earshot_app_common INTERFACE EARSHOT_VERSION="${PROJECT_VERSION}")
target_link_libraries(earshot_app_common
  PUBLIC Earshot::client Earshot::enet EarshotDep::fmt
  PRIVATE Earshot::quake2 Earshot::warcraft3)

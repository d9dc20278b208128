# The studio's state and actions, with no drawing.
add_library(earshot_studio_model STATIC
  audio_output.cpp document.cpp settings.cpp studio_model.cpp world.cpp)
target_link_libraries(earshot_studio_model
  PUBLIC earshot_scene_network Earshot::rtmidi Earshot::sdl
  PRIVATE earshot_scene_loading Earshot::warcraft3_midi EarshotDep::json)

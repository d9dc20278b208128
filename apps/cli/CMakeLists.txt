earshot_require(ebur128 sndfile)

add_executable(earshot
  check_command.cpp file_measure.cpp
  audio_writer.cpp convert_command.cpp info_command.cpp inspect_command.cpp join_command.cpp
  listening.cpp main.cpp play_command.cpp render_command.cpp serve_command.cpp session.cpp
  slice_command.cpp song_commands.cpp song_options.cpp studio_command.cpp terminal.cpp)
target_link_libraries(earshot PRIVATE
  earshot_scene_loading earshot_scene_network Earshot::sdl Earshot::sofa Earshot::warcraft3_midi
  EarshotDep::cli11 EarshotDep::ebur128 EarshotDep::json EarshotDep::sndfile)

# Serves a scene over UDP, and connects a client to one.
add_library(earshot_scene_network STATIC
  scene_connection.cpp scene_messages.cpp scene_server.cpp song_offers.cpp)
target_link_libraries(earshot_scene_network
  PUBLIC earshot_scene Earshot::enet EarshotDep::threads PRIVATE EarshotDep::json)

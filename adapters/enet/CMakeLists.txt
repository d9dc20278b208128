pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

add_library(earshot_enet enet_client.cpp enet_server.cpp)
add_library(Earshot::enet ALIAS earshot_enet)
target_link_libraries(earshot_enet PUBLIC earshot_common PRIVATE fmt::fmt PkgConfig::enet)

pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
find_package(Threads REQUIRED)

add_library(earshot_nats nats_relay.cpp)
add_library(Earshot::nats ALIAS earshot_nats)
target_link_libraries(earshot_nats
  PUBLIC earshot_common PRIVATE fmt::fmt PkgConfig::nats Threads::Threads)

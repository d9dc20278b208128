earshot_library(nats nats_relay.cpp)
target_link_libraries(earshot_nats
  PUBLIC earshot_common PRIVATE fmt::fmt PkgConfig::nats Threads::Threads)

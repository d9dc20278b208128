earshot_library(nats nats_relay.cpp)
target_link_libraries(earshot_nats
  PUBLIC earshot_common PRIVATE EarshotDep::fmt EarshotDep::nats EarshotDep::threads)

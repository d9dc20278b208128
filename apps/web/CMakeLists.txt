# The bridge is compiled here too, so that the compiler's warnings and clang-tidy see it.
add_library(earshot_web_bridge OBJECT bridge.cpp stand_ins.cpp)
target_include_directories(earshot_web_bridge PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(earshot_web_bridge PRIVATE Earshot::song EarshotDep::fmt EarshotDep::utf8proc)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.js *.html *.css ${PROJECT_SOURCE_DIR}/src/performance/song/*)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/converter.html
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build ${PROJECT_BINARY_DIR}/converter.html
  DEPENDS build ${sources})
add_custom_target(earshot_web_page DEPENDS ${PROJECT_BINARY_DIR}/converter.html)

earshot_require(faudio fluidsynth sndfile)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(earshot_bench ${sources})
target_include_directories(earshot_bench PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(earshot_bench PRIVATE EARSHOT_COMMAND="$<TARGET_FILE:earshot>")
# OpenAL is loaded at run time, so that two versions can be measured together.
target_link_libraries(earshot_bench PRIVATE
  Earshot::client Earshot::warcraft3 EarshotDep::fmt EarshotDep::hwy EarshotDep::fluidsynth EarshotDep::sdl2 EarshotDep::faudio EarshotDep::sndfile ${CMAKE_DL_LIBS})

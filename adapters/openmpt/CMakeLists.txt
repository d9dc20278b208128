earshot_library(openmpt openmpt.cpp)
# A module gives its loop as a song does, through an interface that is not public.
target_include_directories(earshot_openmpt PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(earshot_openmpt PUBLIC earshot_common PRIVATE EarshotDep::openmpt)

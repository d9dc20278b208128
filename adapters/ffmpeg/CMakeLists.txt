earshot_library(ffmpeg ffmpeg.cpp)
target_link_libraries(earshot_ffmpeg PUBLIC earshot_common PRIVATE EarshotDep::ffmpeg)

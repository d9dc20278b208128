pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavformat>=59 libavcodec libavutil libswresample)

add_library(earshot_ffmpeg ffmpeg.cpp)
add_library(Earshot::ffmpeg ALIAS earshot_ffmpeg)
target_link_libraries(earshot_ffmpeg PUBLIC earshot_common PRIVATE PkgConfig::ffmpeg)

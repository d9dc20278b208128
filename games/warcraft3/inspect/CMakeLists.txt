# Reports what a map plays, without running its script.
add_library(earshot_warcraft3_inspect OBJECT inspect.cpp script.cpp)
target_link_libraries(earshot_warcraft3_inspect PRIVATE earshot_warcraft3_data)

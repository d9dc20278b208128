# The Lua module's tests. Each file runs in a LuaJIT of its own, on one of the C libraries.
function(add_lua_test name library)
  add_test(NAME Lua.${name}
    COMMAND luajit ${CMAKE_CURRENT_SOURCE_DIR}/run.lua ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.lua)
  set(environment EARSHOT_LIBRARY=$<TARGET_FILE:${library}> SDL_AUDIODRIVER=dummy
    EARSHOT_SOUNDS=${PROJECT_SOURCE_DIR}/examples/demo)
  set_tests_properties(Lua.${name} PROPERTIES LABELS lua TIMEOUT 300 ENVIRONMENT "${environment}")
  if(CMAKE_CXX_FLAGS MATCHES -fsanitize=)
    # LuaJIT has no sanitizer's runtime, so it cannot load the library.
    set_tests_properties(Lua.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_lua_test(callbacks earshot_c)
add_lua_test(coverage earshot_c)
add_lua_test(server earshot_c_server)
add_lua_test(sounds earshot_c_engine)
add_lua_test(values earshot_c)

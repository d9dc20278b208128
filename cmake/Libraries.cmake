include(GNUInstallDirs)

# Adds the static library earshot_NAME, known outside as Earshot::NAME.
function(earshot_library name)
  add_library(earshot_${name} STATIC ${ARGN})
  add_library(Earshot::${name} ALIAS earshot_${name})
  set_target_properties(earshot_${name} PROPERTIES EXPORT_NAME ${name})
  if(EARSHOT_INSTALL)
    install(TARGETS earshot_${name} EXPORT EarshotCxx COMPONENT development)
  endif()
endfunction()

function(earshot_headers target folder)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${folder}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(EARSHOT_INSTALL)
    install(DIRECTORY ${folder}/ TYPE INCLUDE COMPONENT development)
  endif()
endfunction()

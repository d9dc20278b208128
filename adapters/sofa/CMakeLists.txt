earshot_library(sofa basis.cpp fit.cpp grid.cpp measurements.cpp parser.cpp sofa.cpp spectra.cpp)
target_link_libraries(earshot_sofa
  PUBLIC earshot_common PRIVATE EarshotDep::fmt EarshotDep::mysofa $<BUILD_INTERFACE:EarshotDep::eigen>)
# This leaves out the parts of Eigen that are under the LGPL.
target_compile_definitions(earshot_sofa PRIVATE EIGEN_MPL2_ONLY)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(write_kemar_table EXCLUDE_FROM_ALL write_kemar_table.cpp)
  target_link_libraries(write_kemar_table PRIVATE Earshot::sofa EarshotDep::fmt)
endif()

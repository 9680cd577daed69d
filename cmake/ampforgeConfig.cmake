# Defines ampforge::ampforge for C and C++, ampforge::pme and, if Fortran is enabled, ampforge::fortran.
include(${CMAKE_CURRENT_LIST_DIR}/ampforgeTargets.cmake)

# Module files differ between compilers, so the caller's compiler builds the module.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET ampforge_fortran)
  add_library(ampforge_fortran STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/../../../include/ampforge.f90)
  set_target_properties(ampforge_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ampforge_fortran POSITION_INDEPENDENT_CODE ON)
  target_include_directories(ampforge_fortran INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/ampforge_fortran)
  target_link_libraries(ampforge_fortran PUBLIC ampforge::ampforge)
  add_library(ampforge::fortran ALIAS ampforge_fortran)
endif()

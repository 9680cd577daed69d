cmake_minimum_required(VERSION 3.18)
project(exported_process LANGUAGES CXX)

set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos REQUIRED)
  if(Kokkos_INCLUDE_DIRS MATCHES "trilinos$") # Debian's target names a folder that does not exist.
    set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${Kokkos_INCLUDE_DIRS})
  endif()
endif()
add_library(exported_process STATIC matrix_element.cpp)
target_link_libraries(exported_process PUBLIC Kokkos::kokkos)

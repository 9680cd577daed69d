cmake_minimum_required(VERSION 3.18)
project(exported_process LANGUAGES CXX)

add_library(exported_process STATIC matrix_element.cpp)
# The kernel is already simplified, so more optimisation only takes longer.
target_compile_options(exported_process PRIVATE
  -O1 -ffp-contract=fast -fno-math-errno -fno-strict-aliasing $<$<CXX_COMPILER_ID:GNU>:-fexpensive-optimizations>)

option(NATIVE "Use all of this machine's vector instructions" ON)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native HAS_MARCH_NATIVE)
if(NATIVE AND HAS_MARCH_NATIVE)
  target_compile_options(exported_process PRIVATE -march=native)
endif()

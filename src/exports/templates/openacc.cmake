cmake_minimum_required(VERSION 3.18)
project(exported_process LANGUAGES CXX)

find_package(OpenACC REQUIRED)
add_library(exported_process STATIC matrix_element.cpp)
target_link_libraries(exported_process PRIVATE OpenACC::OpenACC_CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_FLAGS MATCHES "-foffload")
  # GCC builds the device's code when it links, and that has a maths library of its own.
  target_link_options(exported_process PUBLIC -foffload-options=-lm)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Unless asked, it stays on the host: GCC's default GPU is too old for today's CUDA.
  target_compile_options(exported_process PRIVATE -foffload=disable)
  target_link_options(exported_process PUBLIC -foffload=disable)
endif()

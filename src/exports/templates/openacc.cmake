cmake_minimum_required(VERSION 3.18)
project(exported_process LANGUAGES CXX)

find_package(OpenACC REQUIRED)
add_library(exported_process STATIC matrix_element.cpp)
target_link_libraries(exported_process PRIVATE OpenACC::OpenACC_CXX)
# An offloading GCC builds the device's code when it links, and that has a maths library of its own.
target_link_options(exported_process PUBLIC $<$<CXX_COMPILER_ID:GNU>:-foffload-options=-lm>)

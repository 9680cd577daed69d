cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Without a GPU to look at, the compiler's default is built, which the driver translates for any newer one.
  execute_process(COMMAND nvidia-smi --list-gpus RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
  if(no_gpu EQUAL 0)
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()
project(exported_process LANGUAGES CXX CUDA)

add_library(exported_process STATIC matrix_element.cu)
target_compile_features(exported_process PRIVATE cuda_std_17)

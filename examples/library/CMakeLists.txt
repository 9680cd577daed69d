cmake_minimum_required(VERSION 3.22)
project(ampforge_examples LANGUAGES C CXX Fortran)
find_package(ampforge REQUIRED)

add_executable(first first.c)
target_link_libraries(first PRIVATE ampforge::ampforge)

add_executable(mass_scan mass_scan.cpp)
target_compile_features(mass_scan PRIVATE cxx_std_17)
target_link_libraries(mass_scan PRIVATE ampforge::ampforge)

add_executable(born born.f90)
target_link_libraries(born PRIVATE ampforge::fortran)

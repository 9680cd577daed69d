cmake_minimum_required(VERSION 3.22)
project(ampforge VERSION 0.1.0 LANGUAGES C CXX)

option(AMPFORGE_TESTS "Build the tests" OFF)
option(AMPFORGE_PYTHON "Build the Python package" OFF)
option(AMPFORGE_PDF "Fetch the default PDF set, if no Pythia has it here, to install it" ON)
option(AMPFORGE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(AMPFORGE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # These guard every use of a pointer, much as the address sanitizer does, and add half to the compile time.
  add_compile_options(-fno-sanitize=null,pointer-overflow,vptr,alignment,object-size)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Folders.cmake)
include(cmake/Libraries.cmake)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)

if(AMPFORGE_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()

# Lower folders first.
foreach(folder core device graph backend kinematics model process amplitude sampling io generator widths script
               interop dropin exports pwa pme cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt)
    add_subdirectory(src/${folder})
  endif()
endforeach()

include(cmake/Install.cmake)
if(AMPFORGE_PYTHON)
  # python/ holds folders alone, because importing pythia8mc runs every file in ./python.
  add_subdirectory(python/native python)
endif()
if(AMPFORGE_TESTS)
  include(cmake/EndToEnd.cmake)
endif()

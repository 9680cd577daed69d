cmake_minimum_required(VERSION 3.22)
project(ampforge VERSION 0.1.0 LANGUAGES C CXX)

option(AMPFORGE_TESTS "Build the tests" OFF)
option(AMPFORGE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(AMPFORGE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Folders.cmake)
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
               pwa pme cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt)
    add_subdirectory(src/${folder})
  endif()
endforeach()

if(TARGET ampforge)
  # An RPATH, unlike a RUNPATH, also serves the libraries that the packed libraries need.
  # It is final from the start, since CMake would pad it with empty entries, which mean the current folder.
  set_target_properties(ampforge PROPERTIES
    INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(ampforge PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ampforge)
  file(GLOB pdf_sets data/pdf/*.info)
  foreach(info IN LISTS pdf_sets)
    cmake_path(GET info STEM set)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ampforge/pdf/${set} DESTINATION share/ampforge/pdf OPTIONAL)
  endforeach()
  if(AMPFORGE_TESTS)
    include(cmake/EndToEnd.cmake)
  endif()
endif()

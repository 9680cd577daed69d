pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3f)
ampforge_folder(pme USES device LINKS PkgConfig::fftw)
# Library headers dominate the compile time. The files with options of their own are compiled apart.
set_target_properties(ampforge_pme PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 14)
set_source_files_properties(host_queue.cpp host_kernels.cpp atom_columns.cpp owned_atoms.cpp
  real_space.cpp PROPERTIES
  COMPILE_OPTIONS "-fvect-cost-model=dynamic;-fno-math-errno;-fno-trapping-math;-Wno-psabi")

# The GPU compiles the kernels at run time, from their text. Each constant joins files of kernels/.
set(kernel_text "#pragma once\nnamespace ampforge::pme::kernel_text {\n")
macro(embed_kernels constant)
  string(APPEND kernel_text "constexpr const char* ${constant} = R\"source(")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/${file})
    file(READ kernels/${file} text)
    string(REGEX REPLACE "#(include|pragma once)[^\n]*" "" text "${text}")
    string(APPEND kernel_text "${text}")
  endforeach()
  string(APPEND kernel_text ")source\";\n")
endmacro()
embed_kernels(prelude gpu.cuh)
embed_kernels(tiles tiles.hpp tiles.cu)
embed_kernels(mesh atoms.hpp series.hpp spectrum.hpp bins.hpp mesh.cu bins.cu)
file(CONFIGURE OUTPUT kernel_text.hpp CONTENT "@kernel_text@}\n" @ONLY)
target_include_directories(ampforge_pme PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# libampforge_pme.so, for programs in any language. It exports the C interface alone.
add_library(pme_shared SHARED $<TARGET_OBJECTS:ampforge_pme>)
set_target_properties(pme_shared PROPERTIES
  OUTPUT_NAME ampforge_pme SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib PUBLIC_HEADER ampforge_pme.h)
target_link_libraries(pme_shared PRIVATE ampforge::device PkgConfig::fftw)
target_link_options(pme_shared PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(pme_shared INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
install(TARGETS pme_shared LIBRARY COMPONENT pme EXCLUDE_FROM_ALL PUBLIC_HEADER COMPONENT pme EXCLUDE_FROM_ALL)

add_executable(bench_pme EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/pme.cpp)
target_link_libraries(bench_pme PRIVATE ampforge::pme)

if(AMPFORGE_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/pme/mpi mpi)
endif()

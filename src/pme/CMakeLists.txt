pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3f)
ampforge_folder(pme USES device LINKS PkgConfig::fftw)
# Library headers dominate the compile time. The files with options of their own are compiled apart.
set_target_properties(ampforge_pme PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 14)
set_source_files_properties(host_queue.cpp host_kernels.cpp atom_columns.cpp owned_atoms.cpp
  real_space.cpp PROPERTIES
  COMPILE_OPTIONS "-fvect-cost-model=dynamic;-fno-math-errno;-fno-trapping-math;-Wno-psabi")

# The GPU compiles the kernels at run time, from their text.
ampforge_embed_text(pme prelude kernels/gpu.cuh)
ampforge_embed_text(pme tiles kernels/tiles.hpp kernels/tiles.cu)
ampforge_embed_text(pme mesh
  kernels/atoms.hpp kernels/series.hpp kernels/spectrum.hpp kernels/bins.hpp kernels/mesh.cu kernels/bins.cu)

ampforge_shared_library(pme_shared NAME ampforge_pme EXPORT_NAME pme FOLDER pme HEADERS ampforge_pme.h)

add_executable(bench_pme EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/pme.cpp)
target_link_libraries(bench_pme PRIVATE ampforge::pme)

if(AMPFORGE_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/pme/mpi mpi)
endif()

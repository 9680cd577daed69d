pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal liblz4 liblzma libzstd libxxhash zlib)
find_path(AMPFORGE_HEPMC3_INCLUDE HepMC3/GenEvent.h REQUIRED)
find_library(AMPFORGE_HEPMC3 HepMC3 REQUIRED)
ampforge_folder(io USES device LINKS PkgConfig::codecs ${AMPFORGE_HEPMC3})

# HDF5 is loaded when it is used. scripts/pack reads its place from the cache.
find_path(AMPFORGE_HDF5_INCLUDE hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(AMPFORGE_HDF5 NAMES hdf5_serial hdf5 REQUIRED)
file(REAL_PATH ${AMPFORGE_HDF5} hdf5)
target_include_directories(ampforge_io SYSTEM PRIVATE ${AMPFORGE_HEPMC3_INCLUDE} ${AMPFORGE_HDF5_INCLUDE})
set_source_files_properties(hdf5_file.cpp PROPERTIES COMPILE_DEFINITIONS AMPFORGE_HDF5_LIBRARY="${hdf5}")
# HepMC3 3.1's headers use the whole of namespace std.
set_source_files_properties(hepmc_format.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# For systems without apt:
#     conda env create -f environment.yml && conda activate ampforge
# Then scripts/run and scripts/test work as on Debian.
name: ampforge
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - python >=3.10,<3.14
  - pip
  - cli11
  - eigen
  - fftw
  - cereal
  - hdf5 >=1.10.7
  - hepmc3
  - isa-l
  - zlib
  - openmpi
  - fmt >=9,<11
  - liblzma-devel
  - lz4-c
  - nlopt
  - zstd
  - nlohmann_json
  - sleef
  - tbb-devel
  - xbyak
  - xxhash
  # For scripts/test alone.
  - clang-tools
  - gmock
  - gtest
  - rapidcheck

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
ampforge_folder(device USES core LINKS TBB::tbb PkgConfig::xxhash ${CMAKE_DL_LIBS})

find_package(cereal REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
ampforge_folder(generator USES amplitude sampling io LINKS cereal::cereal PkgConfig::xxhash)

pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
ampforge_folder(io USES device LINKS PkgConfig::libdeflate)

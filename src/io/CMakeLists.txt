pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate liblz4 liblzma libzstd libxxhash)
ampforge_folder(io USES device LINKS PkgConfig::codecs)

ampforge_folder(core)
target_link_libraries(ampforge_core PUBLIC fmt::fmt)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS AMPFORGE_VERSION="${PROJECT_VERSION}")

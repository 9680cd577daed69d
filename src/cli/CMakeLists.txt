find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
ampforge_folder(cli USES exports pwa pme LINKS CLI11::CLI11 nlohmann_json::nlohmann_json)
# One translation unit, because the two libraries' headers dominate the compile time.
set_target_properties(ampforge_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ampforge_cli PRIVATE -O1)

add_executable(ampforge main.cpp)
target_link_libraries(ampforge PRIVATE ampforge::cli)
# The drop-ins that it exports are linked to the library.
add_dependencies(ampforge shared)
# Partial-wave plug-ins call the traced types that the program holds.
set_target_properties(ampforge PROPERTIES ENABLE_EXPORTS ON)

# An installation may be moved: its parts find each other from bin, lib and share, whatever the system prefers.
ampforge_finds_libraries(ampforge)
# So that a build of the program alone can be installed.
add_dependencies(ampforge shared pme_shared)
install(TARGETS ampforge DESTINATION bin)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ampforgeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT ampforge NAMESPACE ampforge:: FILE ampforgeTargets.cmake DESTINATION lib/cmake/ampforge)
install(FILES cmake/ampforgeConfig.cmake ${PROJECT_BINARY_DIR}/ampforgeConfigVersion.cmake
  DESTINATION lib/cmake/ampforge)

# The grids are other people's, so they are fetched and not kept here.
file(GLOB pdf_sets data/pdf/*.info)
foreach(info IN LISTS pdf_sets)
  cmake_path(GET info STEM set)
  set(folder ${PROJECT_BINARY_DIR}/share/ampforge/pdf/${set})
  install(DIRECTORY ${folder} DESTINATION share/ampforge/pdf OPTIONAL)
  if(AMPFORGE_PDF)
    add_custom_command(OUTPUT ${folder}/${set}.info DEPENDS ${info} VERBATIM
      COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/install_pdf ${PROJECT_BINARY_DIR} ${info}
      COMMENT "Getting the PDF set ${set}; without a network, configure with -DAMPFORGE_PDF=OFF")
    add_custom_target(pdf_${set} ALL DEPENDS ${folder}/${set}.info)
  endif()
endforeach()

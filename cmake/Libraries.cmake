# Makes a program or library find the libraries in the `lib` beside its own folder.
function(ampforge_finds_libraries target)
  # An RPATH, unlike a RUNPATH, also serves the libraries that the packed libraries need.
  # It is final from the start, since CMake would pad it with empty entries, which mean the current folder.
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()

# ampforge_shared_library(TARGET NAME name EXPORT_NAME name FOLDER folder HEADERS file...)
#
# Makes lib/libNAME.so, which exports the C interface of a folder and nothing else, and installs it with its
# pkg-config file. find_package(ampforge) calls it ampforge::EXPORT_NAME.
function(ampforge_shared_library target)
  cmake_parse_arguments(ARG "" "NAME;EXPORT_NAME;FOLDER" "HEADERS" ${ARGN})
  add_library(${target} SHARED $<TARGET_OBJECTS:ampforge_${ARG_FOLDER}>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${ARG_NAME} EXPORT_NAME ${ARG_EXPORT_NAME}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib PUBLIC_HEADER "${ARG_HEADERS}")
  if(NOT SKBUILD)  # A wheel holds no links, and would hold each library twice.
    set_target_properties(${target} PROPERTIES SOVERSION 0)
  endif()
  target_link_libraries(${target} PRIVATE ampforge::${ARG_FOLDER})
  target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  ampforge_finds_libraries(${target})
  list(GET ARG_HEADERS 0 header)
  cmake_path(GET header PARENT_PATH folder)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${folder}>)

  install(TARGETS ${target} EXPORT ampforge
    LIBRARY DESTINATION lib COMPONENT ${ARG_EXPORT_NAME}
    PUBLIC_HEADER DESTINATION include COMPONENT ${ARG_EXPORT_NAME}
    INCLUDES DESTINATION include)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${ARG_NAME}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${ARG_NAME}.pc DESTINATION lib/pkgconfig COMPONENT ${ARG_EXPORT_NAME})
endfunction()

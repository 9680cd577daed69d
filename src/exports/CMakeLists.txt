ampforge_folder(exports USES dropin)

# templates/ holds files of the exported projects, which the program carries as text.
get_target_property(sources ampforge_exports SOURCES)
list(FILTER sources EXCLUDE REGEX "/exports/templates/[^/]*$")
set_target_properties(ampforge_exports PROPERTIES SOURCES "${sources}")

file(GLOB templates CONFIGURE_DEPENDS templates/* ../dropin/entry_points.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(entries "")
foreach(path IN LISTS templates)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
configure_file(template_files.hpp.in template_files.hpp @ONLY)
target_include_directories(ampforge_exports PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

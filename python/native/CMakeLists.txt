find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3.1 CONFIG REQUIRED)

# With nanobind's back end in a package of its own, one module serves every Python from 3.10 on.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(python_core BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(python_core PRIVATE ampforge::interop ampforge::pwa ampforge::pme)
# Partial-wave plug-ins call the traced types that the module holds, so its symbols stay visible.
target_link_options(python_core PRIVATE LINKER:-Bsymbolic)
ampforge_finds_libraries(python_core)

# The package is an installation, with bin, lib and share. This one is for PYTHONPATH=build/python.
set(package ${CMAKE_CURRENT_BINARY_DIR}/ampforge)
set_target_properties(python_core PROPERTIES
  OUTPUT_NAME core LIBRARY_OUTPUT_DIRECTORY ${package}/_native UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  CXX_VISIBILITY_PRESET default)
file(MAKE_DIRECTORY ${package}/_native)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python ../ampforge/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
set(command ${PROJECT_SOURCE_DIR}/python/command/_ampforge_command.py)
file(CREATE_LINK ${command} ${CMAKE_CURRENT_BINARY_DIR}/_ampforge_command.py SYMBOLIC)
foreach(folder bin lib share)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${package}/${folder} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS python_core DESTINATION _native)
  install(FILES ${command} DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()

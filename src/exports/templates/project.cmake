
if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()
target_sources(exported_process PRIVATE tables.cpp)
target_include_directories(exported_process PUBLIC .)
target_compile_features(exported_process PUBLIC cxx_std_17)
set_target_properties(exported_process PROPERTIES POSITION_INDEPENDENT_CODE ON)

# A project that takes this one in with add_subdirectory gets the library alone.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  foreach(program check bench example)
    add_executable(${program} ${program}.cpp)
    target_link_libraries(${program} PRIVATE exported_process)
  endforeach()
  enable_testing()
  add_test(NAME check COMMAND check)
endif()

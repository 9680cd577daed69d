# ampforge_folder(NAME [USES folder...] [LINKS library...])
#
# Makes the library ampforge::NAME from src/NAME, and the test program test_NAME from tests/NAME.
# A folder's headers are reached through a directory that holds a link to that folder alone, so that
# including a header of a folder not in USES fails to compile.
function(ampforge_folder name)
  cmake_parse_arguments(ARG "" "" "USES;LINKS" ${ARGN})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARG_USES PREPEND ampforge::)
  add_library(ampforge_${name} STATIC ${sources})
  add_library(ampforge::${name} ALIAS ampforge_${name})
  # Sources are compiled a dozen at a time, because the standard headers dominate the time of a first build.
  set_target_properties(ampforge_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  target_include_directories(ampforge_${name} PUBLIC ${include_root})
  target_link_libraries(ampforge_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_LINKS})

  file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(AMPFORGE_TESTS AND tests)
    add_executable(test_${name} ${tests})
    # One translation unit per folder: GoogleTest's and RapidCheck's headers dominate the compile time.
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(test_${name} PRIVATE AMPFORGE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
    target_compile_options(test_${name} PRIVATE -O0)
    target_link_libraries(test_${name} PRIVATE ampforge::${name} GTest::gtest_main GTest::gmock rapidcheck)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "RC_PARAMS=seed=1;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
  endif()
endfunction()

# ampforge_embed_text(FOLDER NAME file...)
#
# Makes NAME_text.hpp, in which ampforge::FOLDER::NAME_text joins the files for a compiler that has no headers.
function(ampforge_embed_text folder name)
  set(joined "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(REGEX REPLACE "#(include|pragma once)[^\n]*" "" text "${text}")
    string(APPEND joined "${text}")
  endforeach()
  file(CONFIGURE OUTPUT ${name}_text.hpp @ONLY CONTENT
    "#pragma once\nnamespace ampforge::@folder@ {\nconstexpr const char* @name@_text = R\"source(@joined@)source\";\n}\n")
  target_include_directories(ampforge_${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

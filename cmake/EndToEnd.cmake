# The Python tests, which run the real program. scripts/test makes their virtual environment.
set(python ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
if(AMPFORGE_SANITIZE)
  set(selection -m sanitize)
endif()
add_test(NAME end_to_end COMMAND ${python} -m pytest -q -n 2 --dist loadfile ${selection}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(end_to_end PROPERTIES
  ENVIRONMENT "AMPFORGE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ampforge;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
if(NOT EXISTS ${python})
  set_tests_properties(end_to_end PROPERTIES DISABLED TRUE)
endif()

# A C program that uses the shared library under a real MPI, on one machine.
find_package(MPI COMPONENTS C)
if(NOT MPI_FOUND)
  add_test(NAME pme_c_api COMMAND ${CMAKE_COMMAND} -E echo "skipped: MPI was not found")
  set_tests_properties(pme_c_api PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

add_executable(test_pme_c_api c_api_test.c)
target_link_libraries(test_pme_c_api PRIVATE pme_shared MPI::MPI_C m)
add_test(NAME pme_c_api COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-ranks 6 $<TARGET_FILE:test_pme_c_api>)
set_tests_properties(pme_c_api PROPERTIES TIMEOUT 300)

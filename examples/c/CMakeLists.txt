add_executable(weft-demo demo.c)
target_link_libraries(weft-demo PRIVATE weft::weft)

if(NOT WEFT_BUILD_TESTS)
  return()
endif()

# tests/numpy/examples/test_demo.py tries the demo on other dtypes, ranks and values.
add_test(NAME demo.own_signal COMMAND weft-demo)
set_tests_properties(demo.own_signal PROPERTIES
  PASS_REGULAR_EXPRESSION "largest step +-999 at index 1000\n")

add_test(NAME demo.ecg
  COMMAND sh -c "test -e \"$1\" || exit 77; exec \"$0\" \"$1\""
          $<TARGET_FILE:weft-demo> ${PROJECT_SOURCE_DIR}/../shared/data/ecg.npy)
set_tests_properties(demo.ecg PROPERTIES
  SKIP_RETURN_CODE 77
  PASS_REGULAR_EXPRESSION "216,000 bytes.*largest step +-128 at index 10325\n")

add_test(NAME info COMMAND weft-info)
set_tests_properties(info PROPERTIES
  PASS_REGULAR_EXPRESSION "cpu: .*global memory +[1-9].*local memory +[1-9].*nvrtc")

# The differential test against NumPy. `./run test` makes the virtual environment that it runs in.
set(WEFT_TEST_PYTHON ${PROJECT_BINARY_DIR}/venv/bin/python CACHE FILEPATH
    "A Python with the test packages of pyproject.toml; the NumPy test is skipped if it is absent")

set(environment WEFT_LIBRARY=$<TARGET_FILE:weft> WEFT_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                PYTHONDONTWRITEBYTECODE=1)

foreach(device IN ITEMS cpu cuda)
  # A GPU run is mostly kernel compilation, which spreads well over the cores.
  add_test(NAME ${device}.numpy
    COMMAND sh -c "test -x \"$0\" || exit ${WEFT_SKIP_STATUS}; exec \"$0\" \"$@\""
            ${WEFT_TEST_PYTHON} -m pytest -n auto --maxprocesses 14 tests/numpy
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${device}.numpy PROPERTIES
    ENVIRONMENT "WEFT_DEVICE=${device};${environment}"
    LABELS ${device}
    SKIP_RETURN_CODE ${WEFT_SKIP_STATUS}
    TIMEOUT 1800)
endforeach()
set_tests_properties(cuda.numpy PROPERTIES RESOURCE_LOCK gpu)

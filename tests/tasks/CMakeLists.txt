# Gives a backend, or the planner, its work directly, so this program links the library's insides.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-task-tests ${sources})
target_link_libraries(weft-task-tests PRIVATE weft_objects weft_test_support)

foreach(device cpu cuda)
  add_test(NAME ${device}.tasks COMMAND weft-task-tests)
  set_tests_properties(${device}.tasks PROPERTIES
    ENVIRONMENT WEFT_DEVICE=${device}
    LABELS ${device}
    SKIP_RETURN_CODE ${WEFT_SKIP_STATUS}
    TIMEOUT 600)
endforeach()
set_tests_properties(cuda.tasks PROPERTIES RESOURCE_LOCK gpu)

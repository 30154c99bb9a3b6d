# Compiles the kernels that the CUDA backend would generate, which needs NVRTC but no GPU. No public
# call does that without a GPU, so this program links the library's insides.

if(NOT WEFT_HAS_CUDA)
  add_test(NAME codegen COMMAND sh -c "exit ${WEFT_SKIP_STATUS}")
else()
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(weft-codegen-tests ${sources})
  target_link_libraries(weft-codegen-tests PRIVATE weft_objects weft_test_support)
  add_test(NAME codegen COMMAND weft-codegen-tests)
endif()
set_tests_properties(codegen PROPERTIES
  ENVIRONMENT "WEFT_DEVICE=cpu;WEFT_CACHE_SIZE=0" SKIP_RETURN_CODE ${WEFT_SKIP_STATUS})

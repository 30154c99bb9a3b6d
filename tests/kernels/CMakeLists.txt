# The authoring header under nvcc: prebuilt.cu becomes a fatbin, which a case of weft-tests loads.
if(NOT WEFT_HAS_CUDA)
  return()
endif()

set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/prebuilt.fatbin)
file(GLOB authoring_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/include/weft/*)
add_custom_command(
  OUTPUT ${fatbin}
  COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 --Werror=all-warnings -fatbin -arch=sm_75
          -I${PROJECT_SOURCE_DIR}/kernels/include ${CMAKE_CURRENT_SOURCE_DIR}/prebuilt.cu
          -o ${fatbin}
  DEPENDS prebuilt.cu ${authoring_headers}
  VERBATIM)

add_library(weft_prebuilt_test OBJECT prebuilt.cpp ${fatbin})
set_source_files_properties(prebuilt.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_FATBIN="${fatbin}"
  OBJECT_DEPENDS ${fatbin})
target_link_libraries(weft_prebuilt_test PRIVATE weft_test_support)
target_sources(weft-tests PRIVATE $<TARGET_OBJECTS:weft_prebuilt_test>)

weft_add_api_test(cpu prebuilt "[#prebuilt]")
weft_add_api_test(cuda prebuilt "[#prebuilt]")

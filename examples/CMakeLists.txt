if(WEFT_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(c)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/heat/CMakeLists.txt)
  add_subdirectory(heat)
endif()

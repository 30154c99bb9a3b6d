if(WEFT_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(c)
add_subdirectory(heartbeat)
add_subdirectory(heat)
add_subdirectory(kmeans)
add_subdirectory(ticks)

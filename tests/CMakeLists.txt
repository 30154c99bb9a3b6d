find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)

# The exit status of a test program that could run nothing here.
set(WEFT_SKIP_STATUS 77)

add_subdirectory(support)
add_subdirectory(api)

foreach(folder IN ITEMS bench codegen kernels numpy)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

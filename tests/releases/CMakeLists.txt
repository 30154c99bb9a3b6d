# These look at the interface, and so run on one device only.
weft_add_pytest_on(cpu releases)

# The tests build the clients themselves; this shows them to the compiler's warnings and the linter.
file(GLOB clients CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */client.c)
foreach(client IN LISTS clients)
  cmake_path(GET client PARENT_PATH release)
  string(REPLACE . _ suffix ${release})
  add_library(weft_client_${suffix} OBJECT ${client})
  target_include_directories(weft_client_${suffix} PRIVATE ${release}/include)
  add_library(weft_cxx_client_${suffix} OBJECT EXCLUDE_FROM_ALL ${release}/client.cpp)
  target_link_libraries(weft_cxx_client_${suffix} PRIVATE weft::cxx)
  target_include_directories(weft_cxx_client_${suffix} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
endforeach()

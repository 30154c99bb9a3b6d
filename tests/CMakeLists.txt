find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)

# The exit status of a test program that could run nothing here.
set(WEFT_SKIP_STATUS 77)

add_subdirectory(support)
add_subdirectory(api)
add_subdirectory(bench)
add_subdirectory(codegen)
add_subdirectory(kernels)
add_subdirectory(numpy)

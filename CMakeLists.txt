cmake_minimum_required(VERSION 3.22)
project(Weft VERSION 1.1.0 DESCRIPTION "GPU arrays for every language" LANGUAGES C CXX)

option(WEFT_CUDA "Build the CUDA device if nvcc is found" ON)
option(WEFT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" ${PROJECT_IS_TOP_LEVEL})
set(WEFT_SANITIZE "" CACHE STRING "address or thread; the presets of those names set it")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(kernels/cuda/find_cuda.cmake)
include(cmake/sanitizers.cmake)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>")
# Vector loops combine conditions with & and | on purpose: && and || would be branches.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>)
if(WEFT_WARNINGS_AS_ERRORS)
  add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-Werror>
                      $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()

add_subdirectory(kernels)
add_subdirectory(capi)
add_subdirectory(cxx)
# SKBUILD is set when pip builds the package. Python has no sanitizer's run time.
if(SKBUILD OR (WEFT_BUILD_TESTS AND NOT WEFT_SANITIZE))
  add_subdirectory(capi/bindings/python)
endif()

# An example too, but every installation has it.
add_executable(weft-info examples/c/info.c)
target_link_libraries(weft-info PRIVATE weft::weft)

include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()

if(WEFT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

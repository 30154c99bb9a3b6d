# The benchmark is the Python package weftbench. It leaves the host's costs to weft-bench, to which
# every source in this folder adds its own rows: see rows.hpp.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
if(NOT WEFT_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "^gpu|^launch|\\.cu$")
endif()

find_package(Threads REQUIRED)
add_executable(weft-bench ${sources} ../support/temp_folder.cpp)
target_include_directories(weft-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(weft-bench PRIVATE WEFT_BENCH_CUDA=$<BOOL:${WEFT_HAS_CUDA}>)
target_link_libraries(weft-bench PRIVATE weft::weft weft::cxx Threads::Threads)
if(WEFT_HAS_CUDA)
  target_link_libraries(weft-bench PRIVATE CUDA::cudart_static)
endif()

# The whole programs, which weftbench loads.
add_library(weft-bench-programs MODULE programs/entry.cpp programs/others.cpp programs/table.cpp)
target_include_directories(weft-bench-programs PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(weft-bench-programs PRIVATE weft::cxx)

# All that ./run bench needs. CUB and Thrust take long to compile, so nothing else builds them.
add_custom_target(weft-bench-all DEPENDS weft-bench weft-bench-programs)
if(WEFT_HAS_CUDA)
  add_library(weft-bench-native MODULE EXCLUDE_FROM_ALL
    native/folds.cu native/segments.cu native/sorts.cu native/transforms.cu)
  # Where ./run puts the package cuda-cccl. Without it the peers are the toolkit's.
  file(GLOB newest_cccl CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/cccl/cuda/cccl/headers/include)
  target_include_directories(weft-bench-native PRIVATE ${PROJECT_SOURCE_DIR} ${newest_cccl})
  target_link_libraries(weft-bench-native PRIVATE CUDA::cudart_static)
  add_dependencies(weft-bench-all weft-bench-native)
endif()

weft_add_pytest(bench NEEDS_PACKAGE)

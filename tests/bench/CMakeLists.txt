# Every source in this folder is part of weft-bench, and adds its own rows: see rows.hpp.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
if(NOT WEFT_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "^gpu|^launch|\\.cu$")
endif()

find_package(Threads REQUIRED)
add_executable(weft-bench ${sources})
target_include_directories(weft-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(weft-bench PRIVATE WEFT_BENCH_CUDA=$<BOOL:${WEFT_HAS_CUDA}>)
target_link_libraries(weft-bench PRIVATE weft::weft Threads::Threads)
if(TARGET weft::cxx)
  target_link_libraries(weft-bench PRIVATE weft::cxx)
endif()
if(WEFT_HAS_CUDA)
  target_link_libraries(weft-bench PRIVATE CUDA::cudart_static)
endif()

# Holds that every row runs and gives the right result, not how fast.
add_test(NAME bench.results COMMAND weft-bench --size=16 targets neighbours)
set_tests_properties(bench.results PROPERTIES ENVIRONMENT WEFT_DEVICE=cpu)

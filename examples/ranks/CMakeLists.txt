# tests/numpy/examples/test_ranks.py checks it.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(STATUS "Weft: MPI was not found; leaving out the example weft-ranks")
  return()
endif()

add_executable(weft-ranks ranks.cpp)
target_link_libraries(weft-ranks PRIVATE weft::cxx MPI::MPI_CXX)

# tests/numpy/examples/test_ticks.py checks it.
add_executable(weft-ticks ticks.cpp)
target_link_libraries(weft-ticks PRIVATE weft::cxx)

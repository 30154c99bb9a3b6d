# tests/numpy/examples/test_kmeans.py checks it.
add_executable(weft-kmeans kmeans.cpp)
target_link_libraries(weft-kmeans PRIVATE weft::cxx)

# Defines weft::weft, the library with its C and kernel headers, and weft::cxx, which adds the C++17
# wrapper. Neither needs another package.
include("${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake")

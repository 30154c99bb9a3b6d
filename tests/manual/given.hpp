// What the manual's C++ code may use without declaring it.
#pragma once

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "tests/manual/pages.h"

// Prints the result of a table's row, as test_code.py does for NumPy's.
inline void show(const weft::Array& x) {
  std::cout << weft::name(x.dtype()) << ' ' << x << '\n';
}

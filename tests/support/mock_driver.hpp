// Running a ChildProgram on the driver of mock_driver.cpp. Tag such cases `[process][cpu][nvrtc]`.
#pragma once

#include "tests/support/driver.hpp"
#include "tests/support/process.hpp"

namespace weft::test {

inline Variables on_mock_gpu() {
  return {{"WEFT_DEVICE", "cuda"}, {"LD_PRELOAD", program_beside("mock/libcuda.so.1")}};
}

/** In the child: calls one of the `mock_` functions at the end of mock_driver.cpp. */
template <class... Values>
void tell_mock(const char* function, Values... values) {
  reinterpret_cast<void (*)(Values...)>(driver_function(function))(values...);
}

}  // namespace weft::test

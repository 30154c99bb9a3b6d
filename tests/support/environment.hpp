// Where the tests run.
#pragma once

#include <filesystem>
#include <weft/device.hpp>

namespace weft::test {

/** The device under test. */
const Device& device();

bool on_gpu();

/** The folder of public data. Tag the cases that read it `[data]`. */
std::filesystem::path data_folder();

}  // namespace weft::test

// Any bytes either load as a .npy file or are refused, and what loads is saved without change.

#include <cstddef>
#include <cstdint>
#include <string>
#include <weft/npy.hpp>

#include "tests/api/formats/npy_files.hpp"
#include "tests/fuzz/findings.hpp"
#include "tests/support/temp_folder.hpp"

namespace weft::fuzz {
namespace {

void try_file(const std::string& bytes) {
  static const test::TempFolder folder;
  const std::string path = folder.file("x.npy");
  test::write_file(path, bytes);

  Array loaded;
  try {
    loaded = load(cpu(), path);
  } catch (const Error& error) {
    require_refusal(error, {ErrorCode::io, ErrorCode::unsupported});
    return;
  }
  require(loaded.nbytes() < bytes.size(), "an array is smaller than its file");

  save(loaded, path);
  const Array again = load(cpu(), path);
  require(again.dtype() == loaded.dtype(), "saving keeps the dtype");
  require(again.shape() == loaded.shape(), "saving keeps the shape");
  require(again.flags() == loaded.flags(), "saving keeps the order");
  require(contents(again) == contents(loaded), "saving keeps the elements");
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  weft::fuzz::try_file({data, data + size});
  return 0;
}

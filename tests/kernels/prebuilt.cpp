// Loading what nvcc made of prebuilt.cu.

#include <string_view>

#include "tests/api/launch/kernel_support.hpp"

// Linked in, so that the test program needs no file beside it.
asm(".pushsection .rodata\n"
    "weft_fatbin_begin: .incbin \"" WEFT_FATBIN
    "\"\n"
    "weft_fatbin_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char weft_fatbin_begin[];
extern "C" [[gnu::visibility("hidden")]] const char weft_fatbin_end[];

namespace weft::test {
namespace {

std::string_view fatbin() {
  return {weft_fatbin_begin, weft_fatbin_end};
}

}  // namespace

TEST_CASE("a fatbin is taken whole or not at all") {
  CHECK(accepted([] { return Module::load(device(), fatbin()); }));
  CHECK(fails([] { return Module::load(device(), fatbin().substr(0, fatbin().size() - 1)); },
              {"cut short"}, ErrorCode::compile));
}

TEST_CASE("a kernel from nvcc takes views and pointers", "[gpu]") {
  const Module module = Module::load(device(), fatbin());
  CHECK(module.kernel_names() ==
        std::vector<std::string>{"extremes", "prebuilt::weighted_sum<float>"});

  const Array matrix = upload(counting<float>(6), {2, 3}).transpose();
  const Array total = zeros<float>(device(), {});
  module.kernel("prebuilt::weighted_sum<float>")(Launch::grid(1, 32).shared(matrix.nbytes()),
                                                 matrix, total, 2.0F);
  CHECK(holds_one<float>(total, 2 * (3 + 4 + 5)));
}

}  // namespace weft::test

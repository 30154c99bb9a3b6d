#include <algorithm>
#include <string>

#include "capi/ops/random/random.hpp"
#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/cuda/random/plans.hpp"
#include "kernels/scalar/philox.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

std::string ptx_of(const Draw& draw, DType dtype, const IterationSpace& space, int architecture) {
  KernelPlan plan = plan_random({draw, 0, nullptr, {nullptr, dtype}, space});
  const CompiledModule module = compile(compile_request(plan, architecture));
  CHECK(module.log.empty());
  CHECK_FALSE(module.image.empty());
  return module.ptx;
}

bool equal(const scalar::PhiloxBlock& a, const scalar::PhiloxBlock& b) {
  return std::ranges::equal(a.words, b.words);
}

}  // namespace

// No public call reaches the last word of the counter.
TEST_CASE("Philox gives the known answers that Random123 publishes") {
  constexpr uint32_t k_ones = 0xffffffff;
  CHECK(equal(scalar::philox({}, 0, 0), {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}));
  CHECK(equal(scalar::philox({{k_ones, k_ones, k_ones, k_ones}}, k_ones, k_ones),
              {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}));
  CHECK(equal(
      scalar::philox({{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}}, 0xa4093822, 0x299f31d0),
      {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}));
}

TEST_CASE("every distribution compiles, and keeps its values in registers", "[nvrtc]") {
  const bool is_plain = GENERATE(true, false);
  const IterationSpace space = is_plain ? IterationSpace{{100'000}, {{1}}}
                                        : IterationSpace{{1 << 20, 1 << 20}, {{1, 1 << 20}}};
  const auto check = [&](const Draw& draw, DType dtype) {
    CAPTURE(is_plain, draw.distribution, info(dtype).name);
    const std::string ptx = ptx_of(draw, dtype, space, is_plain ? 90 : 75);
    CHECK(ptx.find(".local") == std::string::npos);
    if (is_plain && item_size(dtype) >= 4) {
      CHECK(ptx.find("st.global.v") != std::string::npos);
    }
  };
  for (const DType dtype : {DType::float16, DType::bfloat16, DType::float32, DType::float64}) {
    check(uniform_draw(dtype, 0, 1), dtype);
    check(normal_draw(dtype, 0, 1), dtype);
  }
  for (const DType dtype : {DType::boolean, DType::int16, DType::uint32, DType::int64}) {
    check(integer_draw(dtype, 0, 2, false), dtype);
  }
  check(integer_draw(DType::int64, 0, int64_t{1} << 40U, false), DType::int64);
}

}  // namespace weft::impl::cuda

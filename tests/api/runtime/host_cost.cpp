// Small, frequent calls stay off the heap.

#include <functional>

#include "tests/support/allocations.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

std::uint64_t allocations_once_warm(const std::function<void()>& call) {
  for (int round = 0; round < 20; ++round) {
    call();
  }
  const std::uint64_t before = heap_allocations();
  for (int round = 0; round < 1000; ++round) {
    call();
  }
  return heap_allocations() - before;
}

}  // namespace

TEST_CASE("the library's allocations are counted", "[heap]") {
  const char* const names[] = {"a"};
  CHECK(allocations_once_warm(
            [&] { return Expr::from_call(WeftExpr_Create, "a + 1", +names, 1); }) >= 1000);
}

TEST_CASE("warm small calls allocate nothing, alone or fused", "[heap]") {
  const Stream stream = Stream::create(device());
  stream.set_fusion_flags(GENERATE(as<std::uint64_t>(), 0, WEFT_FUSION_OFF, WEFT_FUSION_AT_ONCE));
  const Array a = ones<float>(stream, 1024);
  const Array b = ones<float>(stream, 1024);
  const Array into = empty_like(a);
  const auto allocations_to_start = [&](const auto& calls) {
    return allocations_once_warm([&] {
      const Array result = calls();
      stream.flush();
    });
  };
  CHECK(allocations_to_start([&] { return a + b; }) == 0);
  CHECK(allocations_to_start([&] { return a + 0.5; }) == 0);
  CHECK(allocations_to_start([&] {
          add_into(a, b, into);
          return Array();
        }) == 0);
  // With no flag, a kernel may still be compiling on another thread.
  if (stream.fusion_flags() != 0) {
    CHECK(allocations_to_start([&] { return (a + b) * a; }) == 0);
  }
}

TEST_CASE("views and shapes allocate nothing", "[heap]") {
  const Array x = empty<float>(device(), {4, 5, 6});
  CHECK(allocations_once_warm([&] { return x[{1, -1}]; }) == 0);
  CHECK(allocations_once_warm([&] { return x(0, Ellipsis(), Slice::every(2), NewAxis()); }) == 0);
  CHECK(allocations_once_warm([&] { return x.permute({2, 0, 1}); }) == 0);
  CHECK(allocations_once_warm([&] { return x.reshape({-1, 3}); }) == 0);
  CHECK(allocations_once_warm([&] { return x[0].broadcast_to(x.shape()); }) == 0);
}

}  // namespace weft::test

// Only the clock and the memory can tell that calls are fused.

#include <map>

#include "tests/api/fusion/fusing.hpp"
#include "tests/support/temp_folder.hpp"

namespace weft::test {

TEST_CASE_METHOD(Fusing, "each kind of call can be pending, and so can its Into form") {
  const Array x = noise_on(stream, 64);
  const Array into = noise_on(stream, 64, 2);
  const Array total = noise_on(stream, {});
  const Expr formula("a*a + 1", {"a"});
  Array result;
  const std::map<std::string, std::function<void()>> calls{
      {"unary", [&] { result = -x; }},
      {"binary", [&] { result = x + x; }},
      {"cast", [&] { result = x.cast<double>(); }},
      {"copy", [&] { result = x.copy(); }},
      {"where", [&] { result = where(x, x, 1); }},
      {"clip", [&] { result = clip(x, 0, 0.5); }},
      {"formula", [&] { result = formula(x); }},
      {"zeros", [&] { result = zeros<float>(stream, 64); }},
      {"full", [&] { result = full<float>(stream, 64, 3); }},
      {"arange", [&] { result = arange<float>(stream, 64); }},
      {"linspace", [&] { result = linspace<float>(stream, 0, 1, 64); }},
      {"reduction", [&] { result = sum(x); }},
      {"views", [&] { result = (-x).reshape({8, 8}).transpose()[Slice::every(-2)]; }},
      {"binary into", [&] { add_into(x, x, into); }},
      {"copy into", [&] { into.assign(x); }},
      {"formula into", [&] { formula.eval_into({x}, into); }},
      {"arange into", [&] { arange_into(0, 1, into); }},
      {"reduction into", [&] { sum_into(x, total); }},
  };
  for (const auto& [kind, call] : calls) {
    CAPTURE(kind);
    CHECK(kernels_of(call) == 0);
    CHECK(kernels_pending() > 0);
  }
}

TEST_CASE_METHOD(Fusing, "a pending call checks its arguments at once") {
  const Array y = noise_on(stream, 4) + 1;
  CHECK(fails([&] { return y + noise_on(stream, 3); }, {"WeftArray_Binary", "(3,)"}));
  CHECK(kernels_pending() == 1);
}

TEST_CASE_METHOD(Fusing, "a sum's bits do not depend on what was fused or held") {
  const Shape shape = GENERATE(Shape(300, 10), Shape(30, 1001), Shape(3, 40'000));
  const int axis = GENERATE(0, 1);
  CAPTURE(shape, axis);
  const Stream unfused = stream_with(WEFT_FUSION_OFF);
  const Array expected = sum(noise_on(unfused, shape) * noise_on(unfused, shape[1], 2), axis);
  const Array x = noise_on(stream, shape);
  const Array weights = noise_on(stream, shape[1], 2);
  const Array of_released = sum(x * weights, axis);
  CHECK(same(of_released, expected));
  const Array product = x * weights;
  CHECK(same(sum(product, axis), expected));
  CHECK(same(sum(product, axis), expected));
}

TEST_CASE_METHOD(Fusing, "pending work runs when something needs it") {
  const TempFolder folder;
  const std::map<std::string, std::function<void(const Array&)>> needs{
      {"a sort", [](const Array& y) { static_cast<void>(sort(y)); }},
      {"the host", [](const Array& y) { static_cast<void>(y.to_vector<int>()); }},
      {"a file", [&](const Array& y) { save(y, folder.file("y.npy")); }},
      {"DLPack",
       [](const Array& y) { from_dlpack(y.stream(), to_dlpack(y, ConsumerStream::none())); }},
      {"BeginAccess", [](const Array& y) { Access(y, AccessMode::read).end(); }},
      {"GetData", [](const Array& y) { static_cast<void>(y.data()); }},
      {"GetNative", [&](const Array&) { static_cast<void>(stream.native()); }},
      {"an event", [&](const Array&) { static_cast<void>(stream.record()); }},
      {"a query", [&](const Array&) { static_cast<void>(stream.done()); }},
      {"a wait for the stream", [&](const Array&) { stream.synchronize(); }},
      {"a wait for the device", [](const Array&) { device().synchronize(); }},
  };
  const Array x = from_host<int>(stream, {1, 2, 3});
  for (const auto& [name, need] : needs) {
    CAPTURE(name);
    const Array y = x * 2 + 1;
    CHECK(kernels_of([&] { need(y); }) > 0);
    CHECK(kernels_pending() == 0);
    CHECK(holds<int>(y, {3, 5, 7}));
  }
}

TEST_CASE_METHOD(Fusing, "a write does not change a pending value that reads the memory") {
  const Array other_view = from_host<int>(stream_with(WEFT_FUSION_AT_ONCE), {0, 0, 0});
  const Array x = other_view.on(stream);
  const std::vector sevens{7, 7, 7};
  const std::map<std::string, std::function<void()>> writes{
      {"a fill", [&] { x.assign(7); }},
      {"another stream", [&] { other_view.assign(7); }},
      {"the host", [&] { x.assign_from_host(sevens.data(), x.nbytes()); }},
      {"a sort", [&] { sort_into(from_host(stream, sevens), x); }},
      {"a scatter", [&] { scatter_into(Scatter::set, 7, {arange<int>(stream, 3)}, x); }},
  };
  for (const auto& [writer, write] : writes) {
    CAPTURE(writer);
    x.assign(from_host<int>(stream, {1, 2, 3}));
    stream.flush();
    const Array y = x + 1;
    write();
    CHECK(holds(x, sevens));
    CHECK(holds<int>(y, {2, 3, 4}));
  }
}

TEST_CASE_METHOD(Fusing, "a call on shared memory runs before it returns, with its operands") {
  const Array x = from_host<int>(stream, {1, 2, 3});
  const Array owner = from_host<int>(stream, {10, 20, 30});
  Array shared = owner;
  SECTION("wrapped") {
    shared = wrap_of(owner);
  }
  SECTION("given out") {
    static_cast<void>(owner.data());
  }
  SECTION("exported and imported") {
    shared = from_dlpack(stream, to_dlpack(owner, ConsumerStream::none()));
  }
  Array y;
  CHECK(kernels_of([&] {
          const Array operand = x * 2 + 1;
          y = shared + operand;
        }) == 1);
  CHECK(kernels_of([&] { shared.assign(x * 3 - 1); }) == 1);
  CHECK(kernels_pending() == 0);
  CHECK(holds<int>(y, {13, 25, 37}));
  CHECK(holds<int>(owner, {2, 5, 8}));
}

TEST_CASE_METHOD(Fusing, "the caller may change its memory once a call has returned", "[cpu]") {
  std::vector memory{1, 2, 3};
  const Array x = wrap(stream, memory.data(), 3);
  const Array y = (x + 1) * 2;
  memory[0] = 100;
  CHECK(holds<int>(y, {4, 6, 8}));
  x.assign(y + 1);
  CHECK(memory == std::vector{5, 7, 9});
}

TEST_CASE_METHOD(Fusing, "a call on pinned memory runs before it returns", "[gpu]") {
  const Array pinned = empty_pinned<int>(device(), 2);
  const int* memory = pinned.data<int>();
  pinned.assign(4);
  pinned *= 2;
  CHECK(memory[1] == 8);
}

TEST_CASE_METHOD(Fusing, "a stream's flags turn fusion off and on") {
  const Array x = noise_on(stream, 64);
  Array y;
  const auto chain = [&] { y = (x + 1) * 2 - x; };
  stream.set_fusion_flags(WEFT_FUSION_OFF);
  CHECK(stream.fusion_flags() == WEFT_FUSION_OFF);
  CHECK(kernels_of(chain) == 3);
  stream.set_fusion_flags(WEFT_FUSION_AT_ONCE);
  CHECK(kernels_of(chain) == 0);
  CHECK(kernels_pending() == 1);
  CHECK(kernels_pending() == 0);
  CHECK(fails(WeftStream_SetFusionFlags(stream.get(), 16), {"WeftStream_SetFusionFlags", "flags"}));
  CHECK(stream.fusion_flags() == WEFT_FUSION_AT_ONCE);
}

TEST_CASE_METHOD(Fusing, "with no flag, small calls are fused once they repeat", "[cpu]") {
  stream.set_fusion_flags(0);
  const Array x = noise_on(stream, 61);
  Array y;
  const auto chain = [&] { y = cbrt(x + 1) * 2 - x; };
  CHECK(kernels_to_finish(chain) == 4);
  CHECK(kernels_to_finish(chain) == 1);
}

TEST_CASE_METHOD(Fusing, "a small call that is always started alone stops being left pending") {
  stream.set_fusion_flags(0);
  const Array x = from_host<float>(stream, {1, 2});
  Array y;
  const auto lone_call = [&] { y = x + 1; };
  for (int round = 0; round < 20; ++round) {
    CHECK(kernels_to_finish(lone_call) == 1);
  }
  CHECK(kernels_of(lone_call) == 1);

  // A second call in a row shows that there is something to fuse again.
  CHECK(kernels_of([&] { y = (y * 2) - x; }) == 0);
  CHECK(holds<float>(y, {3, 4}));
  CHECK(kernels_of(lone_call) == 0);
}

}  // namespace weft::test

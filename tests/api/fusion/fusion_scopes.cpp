// Fusion scopes and captures, in which calls on shared memory can be pending.

#include <stdexcept>
#include <thread>

#include "tests/api/fusion/fusing.hpp"
#include "tests/api/fusion/hoard.hpp"

namespace weft::test {
namespace {

struct Sharing : Fusing {
  const Array owner = from_host<int>(stream, {1, 2, 3, 4});
  const Array shared = wrap_of(owner);
};

}  // namespace

TEST_CASE_METHOD(Sharing, "calls on shared memory are fused until the outermost scope ends") {
  FusionScope outer(stream);
  CHECK(kernels_of([&] {
          FusionScope inner(stream);
          shared.assign(shared * 2 + 1);
          inner.end();
          shared += 1;
        }) == 0);
  CHECK(kernels_of([&] { outer.end(); }) == 1);
  CHECK(kernels_of([&] { shared += 1; }) == 1);
  CHECK(holds<int>(owner, {5, 7, 9, 11}));
}

TEST_CASE_METHOD(Sharing, "a scope is of one stream") {
  const FusionScope scope(stream_with(WEFT_FUSION_AT_ONCE));
  CHECK(kernels_of([&] { shared += 1; }) == 1);
}

TEST_CASE_METHOD(Sharing, "a scope is of one thread", "[threaded]") {
  const FusionScope scope(stream);
  WeftError* error = nullptr;
  CHECK(kernels_of([&] {
          std::thread([&] {
            shared += 1;
            error = WeftStream_EndFusion(stream.get());
          }).join();
        }) == 1);
  CHECK(fails(error, {"this thread has no fusion scope"}));
}

TEST_CASE_METHOD(Sharing, "two wraps of one buffer see each other's writes in a scope") {
  const Array tail = wrap(stream, owner.data<int>() + 1, 3);
  FusionScope scope(stream);
  const Array before = tail * 10;
  shared += 1;
  const Array between = tail * 10;
  tail.assign(shared[Slice::until(3)]);
  const Array after = shared * 10;
  scope.end();
  CHECK(holds<int>(before, {20, 30, 40}));
  CHECK(holds<int>(between, {30, 40, 50}));
  CHECK(holds<int>(after, {20, 20, 30, 40}));
}

TEST_CASE_METHOD(Sharing, "a write is done though its wrap is released within the scope") {
  FusionScope scope(stream);
  wrap_of(owner).assign(full<int>(stream, 4, 3) * 2);
  CHECK(kernels_of([&] { scope.end(); }) == 1);
  CHECK(holds<int>(owner, {6, 6, 6, 6}));
}

TEST_CASE_METHOD(Fusing, "nothing that a scope leaves pending reads shared memory", "[cpu]") {
  std::vector memory = counting<int>(512);
  FusionScope scope(stream);
  const Array x = wrap(stream, memory.data(), 512);
  const Array pairs = x.expand_dims(1) + x;
  const Array greatest = max(pairs);
  scope.end();
  std::ranges::fill(memory, 0);
  CHECK(holds_one(greatest, 1022));
  CHECK(holds_one(pairs(300, 200), 500));
}

TEST_CASE_METHOD(Sharing, "an exception ends a scope") {
  const auto throw_in_scope = [&] {
    const FusionScope scope(stream);
    shared += 1;
    throw std::runtime_error("from within");
  };
  CHECK(kernels_of([&] { CHECK_THROWS(throw_in_scope()); }) == 1);
  CHECK(holds<int>(owner, {2, 3, 4, 5}));
}

TEST_CASE_METHOD(Fusing, "a scope ends only once") {
  FusionScope scope(stream);
  scope.end();
  CHECK(fails([&] { scope.end(); }, {"already ended"}));
  CHECK(fails(WeftStream_EndFusion(stream.get()), {"WeftStream_EndFusion", "no fusion scope"}));
}

TEST_CASE_METHOD(Sharing, "a scope whose work fails is closed, and a flush tries again") {
  // Whichever call has run pending work more often, the other must still find it.
  for (int round = 0; round < 100; ++round) {
    FusionScope(stream).end();
  }
  const PoolLimit limit(k_mebibyte);
  FusionScope scope(stream);
  const Array y = shared * 2;
  shared += 1;
  std::vector<Array> hoard = take_all_but(stream, 0);
  CHECK(fails([&] { scope.end(); }, {"WeftStream_EndFusion"}, ErrorCode::out_of_memory));
  CHECK(fails(WeftStream_EndFusion(stream.get()), {"no fusion scope"}));
  hoard.clear();
  CHECK(kernels_pending() == 1);
  CHECK(holds<int>(y, {2, 4, 6, 8}));
  CHECK(holds<int>(owner, {2, 3, 4, 5}));
}

TEST_CASE_METHOD(Fusing, "a typed address is never null for want of memory") {
  const Array x = from_host<int>(stream, {1, 2});
  const PoolLimit limit(k_mebibyte);
  const Array y = x * 2;
  std::vector<Array> hoard = take_all_but(stream, 0);
  CHECK(fails([&] { return y.data<int>(); }, {"memory"}, ErrorCode::out_of_memory));
  hoard.clear();
  CHECK(y.data<int>() != nullptr);
}

TEST_CASE_METHOD(Sharing, "a capture fuses calls on shared memory, whatever the flags") {
  stream.set_fusion_flags(0);
  Graph graph;
  CHECK(kernels_of([&] { graph = capture(stream, [&] { shared.assign(shared * 2 + 1); }); }) == 1);
  CHECK(holds<int>(owner, {1, 2, 3, 4}));
  graph.launch();
  graph.launch();
  CHECK(holds<int>(owner, {7, 11, 15, 19}));
}

TEST_CASE_METHOD(Fusing, "work that is pending before a capture is not replayed") {
  const Array x = from_host<int>(stream, {1, 2});
  x += 10;
  const Graph graph = capture(stream, [&] { x *= 2; });
  const Array before = x + 0;
  graph.launch();
  graph.launch();
  CHECK(holds<int>(x, {44, 48}));
  CHECK(holds<int>(before, {11, 12}));
}

TEST_CASE_METHOD(Fusing, "an aborted capture drops its own pending work, and no other") {
  const std::int64_t bytes_before = bytes_in_use();
  {
    const Array x = from_host<int>(stream, {1, 2});
    x += 10;
    Capture recording(stream);
    x *= 2;
    const Array made = x + 1;
    const Array total = sum(made);
    if (GENERATE(false, true)) {
      static_cast<void>(sort(made));
    }
    recording.abort();
    CHECK(holds<int>(x, {11, 12}));
    // Its results may hold anything, but can be used.
    CHECK(holds_one<std::int64_t>(total * 0, 0));
    made[0].assign(5);
    CHECK(holds_one(made[0], 5));
  }
  CHECK((on_gpu() || bytes_in_use() == bytes_before));
}

TEST_CASE("releasing a stream and its arrays aborts a capture that has pending work") {
  const std::int64_t before = bytes_in_use();
  {
    const Stream stream = stream_with(0);
    const Array x = noise_on(stream, 1024);
    check(WeftStream_BeginCapture(stream.get()));
    x += 1;
    const Array y = x * 2;
  }
  CHECK(bytes_in_use() == before);
}

}  // namespace weft::test

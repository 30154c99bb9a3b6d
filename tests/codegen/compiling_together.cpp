// The kernels of one call are compiled side by side.

#include "tests/codegen/cache_fixture.hpp"

namespace weft::impl::cuda {
namespace {

using test::Arguments;
using test::ChildProgram;

const ChildProgram k_holding("holding for compiles", [](const Arguments&) {
  CacheFixture cache;
  const ElementwiseTask loaded = cache.task_of(Op::negative);
  const std::array missing{cache.task_of(Op::square), cache.task_of(Op::sign)};
  cache.queue.executor().run(&loaded);

  const std::unique_ptr<Batch> batch = cache.queue.make_batch(Holding::for_compiles);
  batch->executor().run(&loaded);
  expect(!batch->is_holding() && cache.gpu.launches == 2);

  for (const ElementwiseTask* task : {&missing[0], &loaded, &missing[1], &missing[0]}) {
    batch->executor().run(task);
  }
  expect(batch->is_holding() && cache.gpu.launches == 2);
  batch->commit();
  expect(!batch->is_holding() && cache.gpu.launches == 6);
  expect(compiler_stats().compiled == 3);
  cache.queue.synchronize();
  return 0;
});

TEST_CASE("a batch holds tasks from the first whose kernel is missing", "[process][nvrtc]") {
  check_child("holding for compiles");
}

}  // namespace
}  // namespace weft::impl::cuda

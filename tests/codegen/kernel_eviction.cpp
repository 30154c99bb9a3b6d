// The bound on loaded kernels.

#include <future>
#include <vector>

#include "tests/codegen/cache_fixture.hpp"

namespace weft::impl::cuda {
namespace {

using test::Arguments;
using test::ChildProgram;

template <class Action>
bool loads_again(const Action& action) {
  const CompilerStats before = compiler_stats();
  action();
  expect(compiler_stats().compiled == before.compiled);
  return compiler_stats().read_from_disk > before.read_from_disk;
}

bool was_evicted(CacheFixture& cache, int variant) {
  return loads_again([&] { cache.find(variant); });
}

// For a capacity of 1.
void unload_all_unpinned(CacheFixture& cache) {
  cache.find(100);
  cache.find(101);
  cache.gpu.modules.unload_retired(1);
}

const ChildProgram k_order("eviction order", [](const Arguments&) {
  CacheFixture cache(3);
  for (const int variant : {0, 1, 2, 0, 3}) {
    cache.find(variant);
  }
  expect(!was_evicted(cache, 0) && !was_evicted(cache, 2) && !was_evicted(cache, 3));
  expect(was_evicted(cache, 1));
  return 0;
});

const ChildProgram k_pins("pinned kernels", [](const Arguments&) {
  CacheFixture cache(1);
  const ElementwiseTask task = cache.task_of(Op::negative);
  const auto run_directly = [&] { cache.queue.executor().run(&task); };
  const auto check_pinned_by = [&](auto holder, const auto& use) {
    unload_all_unpinned(cache);
    use(*holder);
    expect(!loads_again(run_directly));
    holder.reset();
    unload_all_unpinned(cache);
    expect(loads_again(run_directly));
    cache.queue.synchronize();
  };

  check_pinned_by(std::make_unique<KernelCache::Pin>(cache.find(plan_elementwise(task))),
                  [](const KernelCache::Pin&) {});

  std::unique_ptr<Batch> batch = cache.queue.make_batch(Holding::all);
  batch->executor().run(&task);
  check_pinned_by(std::move(batch), [](Batch& held) { held.commit(); });

  for (const bool is_batched : {false, true}) {
    std::unique_ptr<Recorder> recorder = cache.queue.make_recorder();
    batch = recorder->make_batch();
    (is_batched ? batch->executor() : recorder->executor()).run(&task);
    batch->commit();
    batch.reset();
    unload_all_unpinned(cache);
    std::unique_ptr<Recording> graph = recorder->finish();
    recorder.reset();
    check_pinned_by(std::move(graph),
                    [&](const Recording& recording) { recording.replay(cache.queue, nullptr); });
  }
  return 0;
});

const ChildProgram k_batches("unloading in batches", [](const Arguments&) {
  CacheFixture cache(1);
  test::tell_mock("mock_print_calls");
  for (int load = 0; load < 70; ++load) {
    cache.find(load % 2);
  }
  return 0;
});

const ChildProgram k_threads("eviction on threads", [](const Arguments&) {
  CacheFixture cache(1);
  const auto launch_many = [&](int first) {
    CudaQueue queue(cache.gpu, 0);
    const Launcher launcher(cache.gpu, static_cast<CUstream>(queue.native()), queue, nullptr);
    for (int round = 0; round < 300; ++round) {
      launcher.launch(cache.plan((first + (round / 2)) % 5));
    }
    queue.synchronize();
  };
  cache.queue.synchronize();
  std::vector<std::future<void>> threads(3);
  for (int thread = 0; thread < 3; ++thread) {
    threads[thread] = std::async(std::launch::async, launch_many, thread);
  }
  std::ranges::for_each(threads, &std::future<void>::get);
  expect(compiler_stats().compiled == 5);

  // No pin is left over.
  unload_all_unpinned(cache);
  for (int variant = 0; variant < 5; ++variant) {
    expect(was_evicted(cache, variant));
  }
  return 0;
});

TEST_CASE("the kernel used longest ago goes, and comes back from disk", "[process][nvrtc]") {
  check_child("eviction order");
}

TEST_CASE("callers, held launches and graphs keep their kernels loaded", "[process][nvrtc]") {
  check_child("pinned kernels");
}

TEST_CASE("evicted kernels are unloaded in batches, after a wait", "[process][nvrtc]") {
  const std::string calls = check_child("unloading in batches", {}, true);
  const auto count = [&](const char* name) {
    int found = 0;
    for (size_t at = calls.find(name); at != std::string::npos; at = calls.find(name, at + 1)) {
      ++found;
    }
    return found;
  };
  CHECK(count("cuModuleUnload") == 64);
  CHECK(count("cuEventSynchronize") == 2 * 2);  // the queue's stream and the pool's, for each batch
  CHECK(calls.find("cuEventSynchronize") < calls.find("cuModuleUnload"));
}

TEST_CASE("threads launch kernels while evicting each other's", "[process][nvrtc][threaded]") {
  check_child("eviction on threads");
}

}  // namespace
}  // namespace weft::impl::cuda

// Other code in the process that captures graphs on the GPU, or resets it.

#include <functional>
#include <future>
#include <iostream>
#include <sstream>
#include <thread>

#include "tests/api/assorted_calls.hpp"
#include "tests/api/formats/dlpack_tensors.hpp"
#include "tests/api/launch/kernel_support.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/mock_driver.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/ranks.hpp"

namespace weft::test {
namespace {

constexpr int k_global_mode = 0;
constexpr unsigned k_non_blocking = 1;

/** Whether a capture in CUDA's default mode, as torch.cuda.graph makes, survives `calls`. */
bool capture_survives(const std::function<void()>& calls, bool on_other_thread) {
  const DriverContext context;
  void* stream = nullptr;
  void* graph = nullptr;
  call_driver("cuStreamCreate", &stream, k_non_blocking);
  call_driver("cuStreamBeginCapture_v2", stream, k_global_mode);
  const auto run = [&] { CHECK_NOTHROW(calls()); };
  on_other_thread ? std::thread(run).join() : run();
  const auto end = reinterpret_cast<int (*)(void*, void**)>(driver_function("cuStreamEndCapture"));
  const bool survived = end(stream, &graph) == 0;
  if (survived) {
    call_driver("cuGraphDestroy", graph);
  }
  call_driver("cuStreamDestroy_v2", stream);
  return survived;
}

int capture_mode() {
  int mode = k_global_mode;
  call_driver("cuThreadExchangeStreamCaptureMode", &mode);
  int same = mode;
  call_driver("cuThreadExchangeStreamCaptureMode", &same);
  return mode;
}

void use_memory_and_streams() {
  const Stream stream = Stream::create(device());
  for (const std::int64_t size : {4, 1 << 20, 4 << 20}) {
    const Array x = upload(std::vector<int>(size)).on(stream);
    empty_pinned<int>(device(), size).assign(x);
    static_cast<void>(x.to_vector<int>());
  }
  borrow(empty<int>(device(), 1 << 20), stream).reset();
  const Event start = stream.record();
  elapsed(start, stream.record());
  static_cast<void>(stream.done());
  stream.synchronize();
  device().synchronize();
  static_cast<void>(device().free_mem_size());
  device().trim_pool();
}

const ChildProgram k_during_capture("during-capture", [](const Arguments&) {
  describe(Library::cuda_driver);
  tell_mock("mock_begin_capture");
  std::thread(use_memory_and_streams).join();
  static_cast<void>(empty<int>(device(), 4) + 1);
  use_memory_and_streams();
  expect(that(capture_mode() == k_global_mode));
  return expectation_status();
});

const ChildProgram k_delete_after_own_capture("delete-after-own-capture", [](const Arguments&) {
  const Stream stream = Stream::create(device());
  const Array x = empty<int>(device(), 4);
  capture(stream, [] {});
  tell_mock("mock_print_calls");
  borrow(x, stream).reset();
  borrow(x, stream).reset();
  return 0;
});

/** Everything that holds something of the driver's. */
struct Handles {
  Stream stream = Stream::create(device());
  Array small = upload<int>({0, 1});
  Array large = empty<int>(stream, 1 << 20);
  Array shared = take(small.on(stream), small);
  Array pinned = empty_pinned<int>(device(), 2);
  Array wrapped = wrap(stream, static_cast<int*>(nullptr), 0, {}, [] { std::cout << "deleted\n"; });
  Borrowed borrowed = borrow(small, stream);
  Event event = stream.record();
  Graph graph = capture(stream, [this] { take_into(shared, small, large[{0, 2}]); });
  Stream capturing = Stream::create(device());
  // The thread that begins a capture is refused other work.
  std::unique_ptr<Capture> unfinished =
      std::async(std::launch::async, [this] { return std::make_unique<Capture>(capturing); }).get();
};

const ChildProgram k_reset("reset", [](const Arguments& arguments) {
  auto handles = std::make_unique<Handles>();
  handles->graph.launch();
  static_cast<void>(handles->small + 1);
  tell_mock("mock_reset", arguments.at(0) == "used again");
  tell_mock("mock_print_calls");
  if (arguments.at(1) == "calls first") {
    const Handles& old = *handles;
    for (const auto& call : std::vector<std::function<void()>>{
             [&] { old.small += 1; }, [&] { return old.small.to_vector<int>(); },
             [&] { return old.pinned.to_vector<int>(); },
             [&] { return old.shared.to_vector<int>(); },
             [&] { return take(old.small, old.small); }, [&] { return old.stream.done(); },
             [&] { old.event.synchronize(); }, [&] { old.graph.launch(); },
             [] { empty<int>(device(), 2); }, [] { upload<int>({1}); },
             [] { Stream::create(device()); }, [] { device().synchronize(); },
             [] { device().trim_pool(); }, [] { Device::open("cuda"); }}) {
      expect(fails(call, {"reset"}, ErrorCode::device_lost));
    }
  }
  handles.reset();
  expect(holds<int>(ones<int>(Device::cpu(), 1), {1}));
  return expectation_status();
});

}  // namespace

TEST_CASE("no driver call is made in a mode that spoils other captures", "[process][cpu][nvrtc]") {
  const Finished child = run_child("during-capture", on_mock_gpu());
  CAPTURE(child.output);
  CHECK(child.output.empty());
  CHECK(child.status == 0);
}

TEST_CASE("Weft's own captures do not make a tensor's deleter wait", "[process][cpu][nvrtc]") {
  const std::string calls = run_child("delete-after-own-capture", on_mock_gpu()).output;
  CHECK(occurrences(calls, "cuCtxRecordEvent") == 2);
  CHECK(occurrences(calls, "cuMemFree ") == 0);
}

TEST_CASE("a tensor deleted during a capture is reused only after its consumer's work",
          "[gpu][async]") {
  const Stream consumer = Stream::create(device());
  Borrowed tensor = borrow(zeros<int>(device(), 4), consumer);
  stall(consumer);
  CHECK(capture_survives([&] { tensor.reset(); }, false));
  device().default_stream().synchronize();
  CHECK(consumer.done());
}

TEST_CASE("another library's capture survives calls on any thread", "[gpu][async]") {
  const bool on_other_thread = GENERATE(false, true);
  const std::int64_t before = bytes_in_use();
  const std::uint64_t held_before = device().pool_stats().held;
  CHECK(capture_survives(use_memory_and_streams, on_other_thread));
  CHECK(capture_survives([] { assorted_results(1000); }, on_other_thread));
  const auto load_and_unload = [] {
    const Array y = ones<float>(device(), 1);
    only_kernel(k_saxpy)(Launch::over(1), y, y, 2, 1);
    device().trim_pool();
  };
  CHECK(capture_survives(load_and_unload, on_other_thread));
  CHECK(bytes_in_use() == before);
  device().trim_pool();
  CHECK(device().pool_stats().held <= held_before);
}

TEST_CASE("another library's capture survives a product", "[gpu][async][blas]") {
  const Array x = ones<float>(device(), {64, 64});
  CHECK(capture_survives([&] { CHECK(holds_one(max(matmul(x, x)), 64.0F)); }, false));
}

TEST_CASE("another library's capture survives a communicator", "[gpu][async][comm]") {
  keep_nccl_on_loopback();
  const auto communicate = [] {
    const Comm comm(device(), Comm::unique_id(device()), 1, 0);
    CHECK(holds<int>(comm.send_recv(ones<int>(device(), 1), 0, 0), {1}));
  };
  CHECK(capture_survives(communicate, false));
}

// Never on a real GPU, which other programs may be using.
TEST_CASE("after a reset, releases are quiet and other calls say why they fail",
          "[process][cpu][nvrtc]") {
  const char* state = GENERATE("left idle", "used again");
  const char* order = GENERATE("calls first", "releases first");
  const Finished child = run_child("reset", on_mock_gpu(), {state, order});
  CAPTURE(state, order);
  CHECK(child.status == 0);
  std::string others;
  std::istringstream lines(child.output);
  for (std::string line; std::getline(lines, line);) {
    others += line == "cuCtxGetId was called" ? "" : line;
  }
  CHECK(others == "deleted");
}

}  // namespace weft::test

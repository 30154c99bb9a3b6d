// DLPack tensors among streams and captures.

#include <optional>
#include <thread>

#include "tests/api/formats/dlpack_tensors.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/process.hpp"

namespace weft::test {

namespace {

/** A stream that Weft knows nothing of: a default one, or with no `number` a new one. */
class ForeignStream {
 public:
  explicit ForeignStream(std::intptr_t number = 0)
      : native_(reinterpret_cast<void*>(number)), is_owned_(number == 0) {
    constexpr unsigned k_non_blocking = 1;
    if (is_owned_) {
      call_driver("cuStreamCreate", &native_, k_non_blocking);
    }
  }
  ForeignStream(const ForeignStream&) = delete;
  ForeignStream& operator=(const ForeignStream&) = delete;
  ~ForeignStream() {
    if (is_owned_) {
      reinterpret_cast<int (*)(void*)>(destroy_)(native_);
    }
  }

  [[nodiscard]] void* native() const { return native_; }

  [[nodiscard]] Borrowed borrow(const Array& x) const {
    return Borrowed(to_dlpack(x, ConsumerStream::native(native_)));
  }

  void stall() const {
    void (*const sleep)(void*) = [](void*) {
      std::this_thread::sleep_for(std::chrono::milliseconds(60));
    };
    call_driver("cuLaunchHostFunc", native_, sleep, static_cast<void*>(nullptr));
  }

  void copy(const void* from, void* into) const {
    call_driver("cuMemcpyDtoDAsync_v2", into, from, 4 * sizeof(int), native_);
  }

 private:
  DriverContext context_;
  void* destroy_ = driver_function("cuStreamDestroy_v2");
  void* native_;
  bool is_owned_;
};

void wait_for_all_streams() {
  const DriverContext context;
  call_driver("cuCtxSynchronize");
}

// In a process where only Weft has captured.
const ChildProgram k_delete_behind_gate("delete-behind-gate", [](const Arguments&) {
  const Array total = zeros<int>(Stream::create(device()), 4);
  capture(total.stream(), [&] { total += sum(total); }).launch();
  capture(total.stream(), [] {});
  Capture(total.stream()).abort();
  for (const int number : {0, +WEFT_DLPACK_LEGACY_STREAM, 0}) {
    const ForeignStream consumer(number);
    const Array x = zeros<int>(device(), 4);
    const Gate gate(x.stream());
    consumer.borrow(x).reset();
    if (x.stream().done()) {
      return 1;
    }
  }
  return 0;
});

}  // namespace

TEST_CASE("a consumer's stream is ordered against Weft's", "[gpu]") {
  const int number = GENERATE(0, +WEFT_DLPACK_LEGACY_STREAM, +WEFT_DLPACK_PER_THREAD_STREAM);
  CAPTURE(number);
  std::optional<ForeignStream> consumer(std::in_place, number);
  const Stream other = Stream::create(device());
  Array x = full<int>(device(), 4, 1);
  const Array seen = zeros<int>(device(), 4);
  x += 0;
  static_cast<void>(x + 1);
  device().synchronize();

  SECTION("it reads after Weft's write on any stream") {
    const Stream writer = GENERATE(true, false) ? other : x.stream();
    stall(writer);
    x.on(writer) += 1;
    const Borrowed managed = consumer->borrow(x);
    consumer->copy(managed->dl_tensor.data, seen.data());
    wait_for_all_streams();
    CHECK(holds<int>(seen, {2, 2, 2, 2}));
  }
  SECTION("it writes after Weft's read, and before Weft's work after the deleter") {
    stall(other);
    const Array earlier = x.on(other) + 1;
    Borrowed managed = consumer->borrow(x);
    consumer->stall();
    consumer->copy(seen.data(), managed->dl_tensor.data);
    managed.reset();
    CHECK(holds<int>(x.on(other) + 1, {1, 1, 1, 1}));
    CHECK(holds<int>(earlier, {2, 2, 2, 2}));
  }
  SECTION("the memory is reused after its work, even if it is gone and another thread deletes") {
    void* const address = x.data();
    Borrowed managed = consumer->borrow(x);
    x.reset();
    consumer->stall();
    consumer->copy(address, seen.data());
    consumer.reset();
    void* context_afterwards = address;
    std::thread([&] {
      managed.reset();
      context_afterwards = current_context();
    }).join();
    const Array next = full<int>(device(), 4, 9);
    wait_for_all_streams();
    CHECK(next.data() == address);
    CHECK(holds<int>(seen, {1, 1, 1, 1}));
    CHECK(context_afterwards == nullptr);
  }
}

TEST_CASE("neither an export nor its deleter waits", "[gpu][async][process]") {
  CHECK(run_child("delete-behind-gate").status == 0);
}

TEST_CASE("an import's deleter waits for Weft's work", "[gpu][async]") {
  Produced produced({1, 2, 3});
  const Stream stream = Stream::create(device());
  produced.memory += 0;
  device().synchronize();

  Gate gate(stream);
  from_dlpack(stream, &produced.managed) += 1;
  CHECK(produced.deletions == 0);
  gate.open();
  CHECK(produced.deletions_once_idle() == 1);
  CHECK(holds<int>(produced.memory, {2, 3, 4}));
}

TEST_CASE("a pinned array is exported as CPU memory, once its copies are done") {
  const Array x = full<int>(device(), 4, 6);
  const Array pinned = empty_pinned<int>(device(), 4);
  pinned.assign(0);
  stall(x.stream());
  pinned.assign(x);
  const Borrowed managed(to_dlpack(pinned, ConsumerStream::none()));
  CHECK(managed->dl_tensor.device_type == k_dl_cpu);
  CHECK(static_cast<int*>(managed->dl_tensor.data)[3] == 6);
}

TEST_CASE("a capture takes imports, refuses exports and survives deleters") {
  Produced produced({1, 2, 3});
  const Stream stream = Stream::create(device());
  const Stream consumer = Stream::create(device());
  const Array total = zeros<int>(stream, 3);
  const Array elsewhere = total.on(consumer);
  const std::int64_t before = bytes_in_use();
  Borrowed of_captured = borrow(total, consumer);
  Borrowed of_other = borrow(zeros<int>(device(), 100), consumer);

  Graph graph = capture(stream, [&] {
    total += from_dlpack(stream, &produced.managed);
    CHECK(fails([&] { return borrow(total, consumer); }, {"capturing", "export"}));
    CHECK(fails([&] { return borrow(elsewhere, consumer); }, {"capture"}));
    of_captured.reset();
    of_other.reset();
    total += 1;
  });
  graph.launch();
  graph.launch();
  CHECK(holds<int>(total, {4, 6, 8}));
  CHECK(produced.deletions_once_idle() == 0);
  graph.reset();
  CHECK(produced.deletions_once_idle() == 1);
  CHECK(bytes_in_use() == before);
}

TEST_CASE("a consumer's stream that is capturing is refused, and its capture is kept", "[gpu]") {
  constexpr int k_relaxed = 2;
  const ForeignStream consumer;
  const Array x = zeros<int>(device(), 4);
  Borrowed on_legacy_stream(to_dlpack(x, ConsumerStream::legacy()));
  call_driver("cuStreamBeginCapture_v2", consumer.native(), k_relaxed);
  CHECK(fails([&] { return consumer.borrow(x); }, {"consumer_stream", "capturing"}));
  on_legacy_stream.reset();
  void* graph = nullptr;
  CHECK_NOTHROW(call_driver("cuStreamEndCapture", consumer.native(), &graph));
  call_driver("cuGraphDestroy", graph);
}

}  // namespace weft::test

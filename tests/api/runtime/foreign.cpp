// Memory, streams and work that are the caller's.

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "tests/support/allocations.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** The caller's own write of one value to every element, queued on a stream. */
void fill_directly(const Array& x, const Stream& stream, unsigned value) {
  if (on_gpu()) {
    const DriverContext context;
    call_driver("cuMemsetD32Async", x.data(), value, static_cast<std::size_t>(x.size()),
                stream.native());
  } else {
    std::fill_n(x.data<unsigned>(), x.size(), value);
  }
}

/** The caller's own copy between contiguous arrays, queued on a stream. */
void copy_directly(const Array& from, const Array& into, const Stream& stream) {
  if (on_gpu()) {
    const DriverContext context;
    call_driver("cuMemcpyDtoDAsync_v2", into.data(), from.data(),
                static_cast<std::size_t>(from.nbytes()), stream.native());
  } else {
    std::copy_n(from.data<unsigned>(), from.size(), into.data<unsigned>());
  }
}

/** Values in the device's memory, with no work pending, to stand for a buffer of the caller's. */
Array settled_buffer(const std::vector<int>& values) {
  Array buffer = upload(values);
  device().synchronize();
  return buffer;
}

}  // namespace

TEST_CASE("wrapped memory is used in place with any strides") {
  const Array buffer = settled_buffer({0, 1, 2, 3, 4, 5});
  int* data = buffer.data<int>();
  const std::int64_t before = bytes_in_use();
  const Array rows = wrap(device(), data, {2, 3});
  CHECK(rows.data() == data);
  CHECK(bytes_in_use() == before);
  CHECK(holds<int>(rows, {0, 1, 2, 3, 4, 5}, {2, 3}));
  CHECK(holds<int>(wrap(device(), data, {3, 2}, {1, 3}), {0, 3, 1, 4, 2, 5}, {3, 2}));

  const Array backwards = wrap(device(), data + 5, 3, -2);
  CHECK(holds<int>(backwards, {5, 3, 1}));
  backwards *= 10;
  CHECK(holds<int>(buffer, {0, 10, 2, 30, 4, 50}));
}

TEST_CASE("wrapped memory is read-only if const or if elements may coincide") {
  const Array buffer = settled_buffer({0, 1, 2, 3});
  const int* constant = buffer.data<int>();
  CHECK(fails([&] { wrap(device(), constant, 4) += 1; }, {"read-only"}));
  CHECK(wrap(device(), buffer.data<int>(), 4, 0).is_read_only());
  CHECK(wrap(device(), buffer.data<int>(), {2, 3}, {1, 1}).is_read_only());
  CHECK_FALSE(wrap(device(), buffer.data<int>(), {1, 4}, {0, 1}).is_read_only());
  CHECK(
      fails([&] { return Access(wrap(device(), constant, 4), AccessMode::write); }, {"read-only"}));
}

TEST_CASE("a failed wrap leaves the memory with the caller") {
  const Array buffer = settled_buffer({0, 1, 2, 3});
  int* data = buffer.data<int>();
  int runs = 0;
  const auto count = [&] { ++runs; };
  void* misaligned = static_cast<char*>(buffer.data()) + 1;
  CHECK(fails([&] { return wrap(device(), misaligned, DType::int32, 2, {}, count); }, {"align"}));
  CHECK(fails([&] { return wrap<int>(device(), nullptr, 2, {}, count); }, {"data", "NULL"}));
  CHECK(fails([&] { return wrap(device(), data, -2, {}, count); }, {"-2"}));
  CHECK(fails([&] { return wrap(device(), data, 3, INT64_MAX, count); }, {"WeftArray_Wrap"}));
  CHECK(fails([&] { return wrap(device(), data, {2, 2}, 1, count); }, {"strides"}));
  device().synchronize();
  CHECK(runs == 0);
}

TEST_CASE("a deleter runs once, after the last view") {
  const Array buffer = settled_buffer({1, 2, 3});
  int runs = 0;
  Array view = wrap(device(), buffer.data<int>(), 3, {}, [&] { ++runs; })[Slice::from(1)];
  device().synchronize();
  CHECK(runs == 0);
  const Array doubled = view * 2;
  view.reset();
  device().synchronize();
  CHECK(runs == 1);
  device().synchronize();
  CHECK(runs == 1);
  CHECK(holds<int>(doubled, {4, 6}));
}

TEST_CASE("releases work when the host has no memory left", "[heap]") {
  const Array buffer = settled_buffer({1, 2, 3});
  const std::int64_t before = bytes_in_use();
  int runs = 0;
  Stream stream = Stream::create(device());
  Array wrapped = wrap(device(), buffer.data<int>(), 3, {}, [&] { ++runs; });
  Array doubled;
  Graph graph = capture(stream, [&] { doubled = wrapped.on(stream) * 2; });
  graph.launch();
  Array copy = doubled.copy_to(device().default_stream());
  stall(device().default_stream());
  copy += doubled;
  Event event = stream.record();
  {
    const HeapShortage shortage;
    graph.reset();
    wrapped.reset();
    doubled.reset();
    event.reset();
    stream.reset();
  }
  CHECK(holds<int>(full<int>(device(), 3, -1), {-1, -1, -1}));
  CHECK(holds<int>(copy, {4, 8, 12}));
  copy.reset();
  CHECK(bytes_in_use() == before);
  CHECK(runs == 1);
}

TEST_CASE("a deleter may call Weft") {
  Array result;
  Array buffer = settled_buffer({1, 2, 3});
  wrap(device(), buffer.data<int>(), 3, {}, [&] {
    result = buffer + 1;
    buffer.reset();
    device().synchronize();
  }) += 10;
  device().synchronize();
  CHECK(holds<int>(result, {12, 13, 14}));
}

TEST_CASE("a deleter waits for queued work on every stream", "[gpu][async]") {
  const Array buffer = settled_buffer({1, 2, 3});
  const Stream other = Stream::create(device());
  const Array copy = buffer.copy_to(other);
  device().synchronize();

  int runs = 0;
  Gate gate(other);
  copy.assign(wrap(device(), buffer.data<int>(), 3, {}, [&] { ++runs; }));
  CHECK(runs == 0);
  gate.open();
  device().synchronize();
  CHECK(runs == 1);
}

TEST_CASE("a wrapped stream is released once, after its last array") {
  int runs = 0;
  Array x = full<int>(Stream::wrap(device(), nullptr, [&] { ++runs; }), 2, 4);
  device().synchronize();
  CHECK(runs == 0);
  CHECK(holds<int>(x + 1, {5, 5}));
  x.reset();
  device().synchronize();
  CHECK(runs == 1);
}

TEST_CASE("memory does not keep the streams that used it alive") {
  int runs = 0;
  const auto counted_stream = [&] { return Stream::wrap(device(), nullptr, [&] { ++runs; }); };
  const Array x = full<int>(counted_stream(), 2, 4).on(device());
  x.on(counted_stream()).assign(x + 1);
  device().synchronize();
  CHECK(runs == 2);
  CHECK(holds<int>(x + 1, {6, 6}));
}

TEST_CASE("synchronising waits for a deleter that another thread is running") {
  int buffer = 0;
  std::promise<void> started;
  std::atomic<bool> finished = false;
  Array x = wrap(Device::cpu(), &buffer, 1, {}, [&] {
    started.set_value();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    finished = true;
  });
  const std::jthread releaser([&] { x.reset(); });
  started.get_future().wait();
  Device::cpu().synchronize();
  CHECK(finished);
}

TEST_CASE("the per-thread stream is refused") {
  int runs = 0;
  void* const per_thread = reinterpret_cast<void*>(2);
  CHECK(fails([&] { return Stream::wrap(device(), per_thread, [&] { ++runs; }); },
              {"WeftStream_Wrap"}));
  device().synchronize();
  CHECK(runs == 0);
}

TEST_CASE("Weft queues work on the caller's stream and memory", "[gpu]") {
  constexpr unsigned k_non_blocking = 1;
  const DriverContext context;
  void* native = nullptr;
  unsigned* memory = nullptr;
  call_driver("cuStreamCreate", &native, k_non_blocking);
  call_driver("cuMemAlloc_v2", &memory, 4 * sizeof(unsigned));

  int runs = 0;
  std::array<unsigned, 4> values{};
  {
    const Stream stream = Stream::wrap(device(), native, [&] { ++runs; });
    CHECK(stream.native() == native);
    const Array x = wrap(stream, memory, 4, {}, [&] { ++runs; });
    fill_directly(x, stream, 0);
    x += 1;
    stall(stream);
    fill_directly(x, stream, 40);
    x += 2;
    call_driver("cuMemcpyDtoHAsync_v2", values.data(), memory, sizeof(values), native);
    call_driver("cuStreamSynchronize", native);
  }
  CHECK(values == std::array<unsigned, 4>{42, 42, 42, 42});
  device().synchronize();
  REQUIRE(runs == 2);
  call_driver("cuMemFree_v2", memory);
  call_driver("cuStreamDestroy_v2", native);
}

TEST_CASE("access brackets order the caller's work against Weft's") {
  const Stream mine = Stream::create(device());
  Array x = full<unsigned>(device(), 4, 1);
  const Array seen = zeros<unsigned>(mine, 4);
  x += 0;
  device().synchronize();

  SECTION("a read comes after Weft's write") {
    stall(x.stream());
    x += 1;
    const Access access(x, AccessMode::read, mine);
    copy_directly(x, seen, mine);
    CHECK(holds<unsigned>(seen, {2, 2, 2, 2}));
  }
  SECTION("a write comes after Weft's read and before its next one") {
    stall(x.stream());
    const Array earlier = x.copy();
    Access access(x, AccessMode::write, mine);
    stall(mine);
    fill_directly(x, mine, 7);
    access.end();
    CHECK(holds<unsigned>(x + 1, {8, 8, 8, 8}));
    CHECK(holds<unsigned>(earlier, {1, 1, 1, 1}));
  }
  SECTION("the memory is not reused before a read is done") {
    {
      const Access access(x, AccessMode::read, mine);
      stall(mine);
      copy_directly(x, seen, mine);
    }
    x.reset();
    const Array next = full<unsigned>(device(), 4, 9);
    CHECK(holds<unsigned>(seen, {1, 1, 1, 1}));
  }
}

TEST_CASE("access from the host waits") {
  const Array x = full<int>(device(), 4, 6);
  const Array pinned = empty_pinned<int>(device(), 4);
  pinned.assign(0);
  stall(x.stream());
  pinned.assign(x);
  {
    const Access access(pinned, AccessMode::read_write);
    CHECK(pinned.data<int>()[3] == 6);
    pinned.data<int>()[0] = 1;
  }
  x.assign(pinned);
  CHECK(holds<int>(x, {1, 6, 6, 6}));
}

}  // namespace weft::test

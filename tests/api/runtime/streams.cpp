// Streams, events, and the order of work that shares memory.

#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "tests/support/driver.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

constexpr std::int64_t k_size = 1 << 16;

Array filled(StreamRef stream, int value) {
  return full<int>(stream, k_size, value);
}

Outcome is_all(const Array& x, int value) {
  return holds(x, std::vector<int>(k_size, value));
}

/** Two streams, and the kernels of these cases already loaded so that a stall outlasts the calls.
 */
class TwoStreams {
 public:
  TwoStreams() {
    const Array warm = filled(first, 0);
    warm.assign(warm.copy() + 1);
    device().synchronize();
  }

  const Stream first = Stream::create(device());
  const Stream second = Stream::create(device());
};

}  // namespace

TEST_CASE_METHOD(TwoStreams, "a result belongs to the stream of its first array operand") {
  const Array a = filled(first, 1);
  const Array b = filled(second, 2);
  CHECK((a + b).stream() == first);
  CHECK((b + a).stream() == second);
  CHECK((1 + b).stream() == second);
  CHECK(b[{0, 2}].stream() == second);
  CHECK(sum(b).stream() == second);
  CHECK(a.copy_to(second).stream() == second);
  CHECK(a.on(second).stream() == second);
  CHECK(a.on(second).data() == a.data());
}

TEST_CASE_METHOD(TwoStreams, "work on two streams happens in call order") {
  const Array a = filled(first, 1);
  const Array b = filled(second, 0);
  device().synchronize();

  SECTION("a read after a write") {
    stall(first);
    a += 1;
    b.assign(a);
    CHECK(is_all(b, 2));
  }
  SECTION("a write after a read") {
    stall(second);
    b.assign(a);
    a.assign(5);
    CHECK(is_all(b, 1));
    CHECK(is_all(a, 5));
  }
  SECTION("a write after a write") {
    stall(second);
    a.on(second).assign(3);
    a.assign(4);
    device().synchronize();
    CHECK(is_all(a, 4));
  }
  SECTION("a download after a write") {
    stall(second);
    a.on(second).assign(3);
    CHECK(is_all(a, 3));
  }
  SECTION("a write after reads on many streams") {
    std::vector<Array> copies;
    for (int i = 0; i < 9; ++i) {
      const Stream reader = Stream::create(device());
      if (i % 4 == 0) {
        stall(reader);
      }
      copies.push_back(a.copy_to(reader));
    }
    a.assign(5);
    for (const Array& copy : copies) {
      CHECK(is_all(copy, 1));
    }
  }
}

TEST_CASE_METHOD(TwoStreams, "memory is not reused while another stream reads it") {
  Array a = filled(first, 1);
  stall(second);
  const Array copy = a.copy_to(second);
  a.reset();
  const Array next = filled(first, 2);
  CHECK(is_all(copy, 1));
  CHECK(is_all(next, 2));
}

TEST_CASE_METHOD(TwoStreams, "memory released on a busy stream is not handed to another") {
  Array a = filled(first, 1);
  stall(first);
  const Array copy = a.copy();
  a.reset();
  const Array next = filled(second, 2);
  CHECK(is_all(copy, 1));
  CHECK(is_all(next, 2));
}

TEST_CASE_METHOD(TwoStreams, "an array may be released from a new thread while it is read") {
  Array a = filled(first, 1);
  stall(first);
  const Array result = a + 1;
  void* context_afterwards = nullptr;
  std::thread([&] {
    a.reset();
    context_afterwards = on_gpu() ? current_context() : nullptr;
  }).join();
  const Array next = filled(first, 7);
  CHECK(is_all(result, 2));
  CHECK(context_afterwards == nullptr);
}

TEST_CASE("calls leave the thread's context as they found it", "[gpu]") {
  const auto work = [] {
    return sum(adjacent_difference(filled(Stream::create(device()), 3))).item<std::int64_t>();
  };
  const auto context_after_work = [&] {
    work();
    return current_context();
  };
  CHECK(std::async(std::launch::async, context_after_work).get() == nullptr);

  const DriverContext context;
  void* const before = current_context();
  CHECK(work() == 3);
  CHECK(current_context() == before);
}

TEST_CASE("an array keeps its stream alive") {
  const Array x = filled(Stream::create(device()), 3);
  CHECK(x.stream().device() == device());
  CHECK(x.stream() != device().default_stream());
  CHECK(is_all(x + 1, 4));
}

TEST_CASE("any priority is clamped to the device's range") {
  for (const std::int64_t priority : {INT64_MIN, -1L, 1L, INT64_MAX}) {
    CHECK(is_all(filled(Stream::create(device(), priority), 2), 2));
  }
}

TEST_CASE("Weft's streams do not synchronise with the legacy stream", "[gpu]") {
  const DriverContext context;
  for (const Stream& stream : {Stream::create(device()), device().default_stream()}) {
    unsigned non_blocking = 0;
    call_driver("cuStreamGetFlags", stream.native(), &non_blocking);
    CHECK(non_blocking == 1);
  }
}

TEST_CASE_METHOD(TwoStreams, "waiting finishes streams and events") {
  stall(first);
  const Event event = first.record();
  SECTION("for the stream") {
    first.synchronize();
  }
  SECTION("for the event") {
    event.synchronize();
  }
  SECTION("for the device") {
    device().synchronize();
  }
  SECTION("for a stream that waits for the event") {
    second.wait(event);
    second.synchronize();
  }
  SECTION("on the CPU's stream") {
    Device::cpu().default_stream().wait(event);
  }
  CHECK(event.done());
  CHECK(first.done());
}

TEST_CASE_METHOD(TwoStreams, "events measure the time between them") {
  const Event start = first.record();
  start.synchronize();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const Event end = first.record();
  CHECK(elapsed(start, end).count() > 0.015);
  CHECK(elapsed(start, end).count() < 15);
  CHECK(elapsed(start, start).count() == 0);
}

TEST_CASE_METHOD(TwoStreams, "events of two devices have no time between them", "[gpu]") {
  const Event host = Device::cpu().default_stream().record();
  CHECK_NOTHROW(first.wait(host));
  CHECK(fails([&] { return elapsed(host, first.record()); }, {"device"}));
}

TEST_CASE_METHOD(TwoStreams, "calls only queue their work", "[gpu][async]") {
  second.set_fusion_flags(second.fusion_flags() | WEFT_FUSION_AT_ONCE);
  const Array a = filled(first, 1);
  const auto work = [&] { return sum(diff(adjacent_difference(a.on(second) + 1))); };
  CHECK(work().item<std::int64_t>() == -2);

  Gate gate(first);
  a.assign(2);
  const Array total = work();
  const Event event = second.record();
  CHECK_FALSE(first.done());
  CHECK_FALSE(second.done());
  CHECK_FALSE(event.done());
  gate.open();
  CHECK(total.item<std::int64_t>() == -3);
}

}  // namespace weft::test

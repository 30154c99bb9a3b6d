// Capturing calls and replaying them.

#include <functional>
#include <future>
#include <stdexcept>
#include <thread>
#include <vector>

#include "tests/support/driver.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/temp_folder.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** A stream that can be captured, with an array on it. */
struct Recorder {
  const Stream stream = Stream::create(device());
  Array x = from_host<int>(stream, {1, 2, 3});
};

}  // namespace

TEST_CASE_METHOD(Recorder, "captured calls run at each launch and not before") {
  CHECK_FALSE(stream.is_capturing());
  Capture recording(stream);
  CHECK(stream.is_capturing());
  x *= 2;
  const Graph graph = recording.end();
  CHECK_FALSE(stream.is_capturing());
  CHECK(graph.stream() == stream);
  CHECK(holds<int>(x, {1, 2, 3}));
  graph.launch();
  graph.launch();
  CHECK(holds<int>(x, {4, 8, 12}));
}

TEST_CASE_METHOD(Recorder, "a graph keeps its memory through 2000 replays") {
  const std::int64_t at_first = bytes_in_use();
  Array y;
  Graph graph = capture(stream, [&] { y = (x + 1) * 2; });
  x.reset();
  std::vector<Array> others(8);
  for (Array& other : others) {
    other = full<int>(stream, 3, -7);
  }
  graph.launch();
  const std::int64_t in_use = bytes_in_use();
  const std::uint64_t held = device().pool_stats().held;

  for (int replay = 0; replay < 2000; ++replay) {
    y.assign(0);
    graph.launch();
    REQUIRE(holds<int>(y, {4, 6, 8}));
  }
  CHECK(bytes_in_use() == in_use);
  CHECK(device().pool_stats().held == held);
  CHECK(holds(concat(others), std::vector<int>(24, -7)));

  others.clear();
  y.reset();
  graph.reset();
  CHECK(bytes_in_use() < at_first);
}

TEST_CASE_METHOD(Recorder, "scalars are recorded by value and 0-d arrays by address") {
  const Array step = ones<int>(stream, {});
  const Graph graph = capture(stream, [&] { x += step * 10; });
  graph.launch();
  step.assign(5);
  graph.launch();
  CHECK(holds<int>(x, {61, 62, 63}));
}

TEST_CASE_METHOD(Recorder, "every family of calls can be replayed") {
  constexpr std::int64_t k_size = 100003;
  const Array input = empty<std::int64_t>(stream, k_size);
  Array steps;
  Array summary;
  const Graph graph = capture(stream, [&] {
    steps = fuse([](const auto& a, const auto& b) { return a * b; })(
        input, arange<std::int64_t>(stream, k_size));
    adjacent_difference_into(steps, steps);
    const Array reversed = steps.copy();
    reversed.assign(reversed[Slice::every(-1)]);
    const Array total = zeros<std::int64_t>(stream, {});
    total += sum(steps);
    summary = stack({total, argmin(reversed), diff(roll(steps, 1), 9)[0], max(tile(steps, 2))});
  });
  for (const std::int64_t factor : {3, 5}) {
    input.assign(factor);
    graph.launch();
    CHECK(
        holds(steps, tabulate<std::int64_t>(k_size, [&](auto i) { return i == 0 ? 0 : factor; })));
    // After the roll the one 0 is at position 1, which has weight 9 in a difference of order 9.
    CHECK(holds<std::int64_t>(summary, {factor * (k_size - 1), k_size - 1, -9 * factor, factor}));
  }
}

TEST_CASE_METHOD(Recorder, "a launch is ordered against other work on its arrays") {
  const Stream other = Stream::create(device());
  const Array outside = x.on(other);
  Array y;
  const Graph graph = capture(stream, [&] { y = x + 1; });
  outside += 0;
  device().synchronize();

  SECTION("after an earlier write") {
    stall(other);
    outside += 10;
    graph.launch();
    CHECK(holds<int>(y, {12, 13, 14}));
  }
  SECTION("before a later write and a later read") {
    stall(stream);
    graph.launch();
    outside += 10;
    CHECK(holds<int>(y.on(other), {2, 3, 4}));
  }
  SECTION("when it is launched on another stream") {
    stall(other);
    graph.launch(other);
    CHECK(holds<int>(y, {2, 3, 4}));
  }
}

TEST_CASE_METHOD(Recorder, "a graph may be released while its launch is queued") {
  Array y;
  Graph graph = capture(stream, [&] { y = (x + 1) * 2; });
  const Stream other = Stream::create(device());
  full<int>(stream, 3, 0);
  stall(other);
  graph.launch(other);
  graph.reset();
  x.reset();
  const Array next = full<int>(stream, 3, -1);
  CHECK(holds<int>(y, {4, 6, 8}));
  CHECK(holds<int>(next, {-1, -1, -1}));
}

TEST_CASE_METHOD(Recorder, "older arrays may be released or brought in during a capture") {
  Array older = full<int>(stream, 1000, 1);
  Array shared = full<int>(device(), 3, 1);
  x += shared;
  const Array elsewhere = upload<int>({10, 20, 30});
  const Graph graph = capture(stream, [&] {
    x += elsewhere;
    older.reset();
    shared.reset();
    x += elsewhere.on(stream) * 10;
  });
  graph.launch();
  CHECK(holds<int>(x, {112, 223, 334}));
}

TEST_CASE_METHOD(Recorder,
                 "calls that cannot be recorded are refused and the capture stays valid") {
  const Event event = stream.record();
  const Graph earlier = capture(stream, [&] { x += 100; });
  const Array outside = x.on(device());
  const std::vector<std::function<void()>> calls{[&] { return x.to_vector<int>(); },
                                                 [&] { return to_string(x); },
                                                 [&] { return from_host<int>(stream, {1}); },
                                                 [&] { x.assign_from_host("twelve bytes", 12); },
                                                 [&] { stream.synchronize(); },
                                                 [&] { return stream.record(); },
                                                 [&] { stream.wait(event); },
                                                 [&] { return Access(x, AccessMode::read); },
                                                 [&] { outside += 1; },
                                                 [&] { return outside.to_vector<int>(); },
                                                 [&] { earlier.launch(); },
                                                 [&] { earlier.launch(device()); },
                                                 [&] { return Capture(stream); }};
  Capture recording(stream);
  x += 1;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    CAPTURE(i);
    CHECK(fails(calls[i], {"captur"}));
  }
  CHECK(fails([&] { x += 0.5; }, {"float64"}));
  x *= 2;
  recording.end().launch();
  CHECK(holds<int>(x, {4, 6, 8}));
}

TEST_CASE_METHOD(Recorder, "a call that is refused for a captured operand changes nothing else") {
  const Array numbers = upload<std::int64_t>({7, 8, 9});
  const Array count = zeros<std::int64_t>(device(), {});
  const Array into = full<std::int64_t>(device(), 3, -1);
  const Random random(device(), 1);
  const Capture recording(stream);
  count.on(stream) += 1;
  x += 1;

  CHECK(fails([&] { select_into(numbers, numbers > 0, into, count); }, {"captur"}));
  CHECK(fails([&] { nonzero_into(numbers, into.reshape({1, 3}), count); }, {"captur"}));
  CHECK(fails([&] { random.permutation_into(x.on(device())); }, {"captur"}));
  CHECK(holds<std::int64_t>(into, {-1, -1, -1}));
  CHECK(holds_one<std::uint64_t>(random.counter(), 0));
}

TEST_CASE_METHOD(Recorder, "other streams work as usual during a capture") {
  const Graph graph = capture(stream, [&] {
    x += 1;
    CHECK(holds<std::uint16_t>(upload<std::uint16_t>({3, 4}) ^ 1, {2, 5}));
    device().default_stream().synchronize();
  });
  graph.launch();
  CHECK(holds<int>(x, {2, 3, 4}));
}

TEST_CASE_METHOD(Recorder, "work that a capture would miss is refused") {
  const Array outside = upload<int>({1, 2, 3});
  const Array on_host = from_host<int>(Device::cpu(), {1, 2, 3});
  const Random random(device(), 1);
  const Stream other = Stream::create(device());
  const Graph earlier = capture(other, [&] { outside.on(other) += 1; });
  const TempFolder folder;
  const std::string file = folder.path() / "saved.npy";
  save(outside, file);
  const std::vector<std::function<void()>> calls{
      [&] { outside += 1; },
      [&] { return outside * 2; },
      [&] { on_host += 1; },
      [&] { return outside.copy_to(Device::cpu()); },
      [&] { outside.assign_from_host("twelve bytes", 12); },
      [&] { return random.normal<float>(3); },
      [&] { earlier.launch(); },
      [&] { load(device(), file).on(stream) += x; },
      [&] { zeros<int>(device(), 3).on(stream) += x; }};
  const Graph graph = capture(stream, [&] {
    for (std::size_t i = 0; i < calls.size(); ++i) {
      CAPTURE(i);
      CHECK(fails(calls[i], {"capturing stream"}));
    }
    CHECK(holds<int>(outside[Slice::every(-1)], {3, 2, 1}));
    x += upload<int>({1, 1, 1}) * 10;
    std::async(std::launch::async, [&] { outside += 100; }).get();
  });
  graph.launch();
  graph.launch();
  CHECK(holds<int>(x, {21, 22, 23}));
  CHECK(holds<int>(outside, {101, 102, 103}));
  CHECK(holds<int>(on_host, {1, 2, 3}));
  CHECK(holds_one<std::uint64_t>(random.counter(), 0));
}

TEST_CASE_METHOD(Recorder, "a thread is not taken for the one that began a capture and ended") {
  const Array outside = upload<int>({1});
  std::thread([&] { check(WeftStream_BeginCapture(stream.get())); }).join();
  CHECK_NOTHROW(std::async(std::launch::async, [&] { outside += 1; }).get());
  check(WeftStream_AbortCapture(stream.get()));
  CHECK(holds<int>(outside, {2}));
}

TEST_CASE_METHOD(Recorder, "all of a call is recorded, whatever streams its inputs are on") {
  const Array values = upload<std::uint64_t>({5, 6});
  const Array places = upload<int>({0, 1});
  const Array greatest = zeros<std::int64_t>(stream, 2);
  const Array order = zeros<int>(device(), 3);
  const Graph graph = capture(stream, [&] {
    scatter_into(Scatter::max, values, {places}, greatest);
    top_k_into(x, 3, {x.copy(), order});
  });
  values += 1;
  graph.launch();
  CHECK(holds<std::int64_t>(greatest, {6, 7}));
  CHECK(holds<int>(order, {2, 1, 0}));
}

TEST_CASE_METHOD(Recorder, "a capture records and ends on any thread") {
  Capture recording(stream);
  x += 1;
  Graph graph;
  std::async(std::launch::async, [&] {
    x *= 3;
    graph = recording.end();
  }).get();
  graph.launch();
  CHECK(holds<int>(x, {6, 9, 12}));
}

TEST_CASE_METHOD(Recorder, "an abandoned capture leaves nothing behind") {
  const std::int64_t before = bytes_in_use();
  SECTION("by an exception") {
    const auto calls = [&] {
      x += x * 2;
      throw std::logic_error("stop");
    };
    CHECK_THROWS_AS(capture(stream, calls), std::logic_error);
  }
  SECTION("by abort") {
    Capture recording(stream);
    x += x * 2;
    recording.abort();
    CHECK(fails([&] { return recording.end(); }, {"already ended"}));
  }
  CHECK_FALSE(stream.is_capturing());
  CHECK(bytes_in_use() == before);
  CHECK(holds<int>(x.on(device()) + 1, {2, 3, 4}));
  capture(stream, [&] { x += 5; }).launch();
  CHECK(holds<int>(x, {6, 7, 8}));
}

TEST_CASE("releasing a capturing stream aborts the capture") {
  const Array x = upload<int>({1, 2});
  const std::int64_t before = bytes_in_use();
  {
    const Stream stream = Stream::create(device());
    check(WeftStream_BeginCapture(stream.get()));
    x.on(stream).assign(x.on(stream) + 1);
  }
  CHECK(holds<int>(x, {1, 2}));
  CHECK(bytes_in_use() == before);
}

TEST_CASE_METHOD(Recorder, "a capture needs a stream of the caller's and a beginning") {
  CHECK(fails([] { return Capture(device().default_stream()); },
              {"WeftStream_BeginCapture", "default"}));
  CHECK(fails([&] { return Graph::from_call(WeftStream_EndCapture, stream.get()); },
              {"WeftStream_EndCapture", "captur"}));
  CHECK(WeftStream_AbortCapture(stream.get()) == nullptr);
  CHECK_NOTHROW(capture(stream, [] {}).launch());
}

TEST_CASE_METHOD(Recorder, "a graph stays on its device", "[gpu]") {
  const Graph graph = capture(stream, [&] { x += 1; });
  CHECK(fails([&] { graph.launch(Device::cpu()); }, {"cpu", "cuda"}));
}

}  // namespace weft::test

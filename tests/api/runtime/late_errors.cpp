// A GPU finds a bad index after the call has returned. Who is told, and when.

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "tests/support/allocations.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/temp_folder.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** Whether the work reports a bad take, and leaves nothing for a wait to report. */
Outcome reports(const std::function<void()>& work) {
  const Outcome outcome = fails(work, {"Take met the index 7,"}, ErrorCode::out_of_range);
  device().synchronize();
  return outcome;
}

/** A stream with a table, and indices of which one is bad. */
struct BadTake {
  const Stream stream = Stream::create(device());
  const Array x = from_host<int>(stream, {10, 20, 30});
  const Array indices = from_host<int>(stream, {0, 7});

  [[nodiscard]] Array run() const { return take(x, indices); }

  Outcome is_reported_by(const std::function<void(const Array&)>& use) const {
    return reports([&] { use(run()); });
  }
};

void read(const Array& array) {
  static_cast<void>(array.cast<int>().to_vector<int>());
}

template <class Work>
auto on_another_thread(const Work& work) {
  return std::async(std::launch::async, work).get();
}

}  // namespace

TEST_CASE_METHOD(BadTake, "each kind of wait reports a bad index") {
  CHECK(is_reported_by([&](const Array&) { stream.synchronize(); }));
  CHECK(is_reported_by([&](const Array&) { stream.record().synchronize(); }));
  const Event start = stream.record();
  CHECK(is_reported_by([&](const Array&) { return elapsed(start, stream.record()); }));
  CHECK(is_reported_by([](const Array&) { device().synchronize(); }));
}

TEST_CASE_METHOD(BadTake, "each way for values to leave reports a bad index, on any stream") {
  const Stream reader = GENERATE(true, false) ? stream : Stream::create(device());
  const auto is_reported_on_reader = [&](const std::function<void(const Array&)>& use) {
    return is_reported_by([&](const Array& taken) { use(taken.on(reader)); });
  };
  std::vector host{-1, -1};
  CHECK(is_reported_on_reader(
      [&](const Array& y) { check(WeftArray_ToHost(y.get(), host.data(), y.nbytes())); }));
  CHECK(host == std::vector{-1, -1});
  const TempFolder folder;
  const auto path = folder.file("taken.npy");
  CHECK(is_reported_on_reader([&](const Array& y) { save(y, path); }));
  CHECK_FALSE(std::filesystem::exists(path));
  CHECK(is_reported_on_reader([](const Array& y) { return to_string(y); }));
  CHECK(is_reported_on_reader([](const Array& y) { return nonzero(y); }));
  CHECK(is_reported_on_reader([](const Array& y) { return y.copy_to(Device::cpu()); }));
  CHECK(is_reported_on_reader([](const Array& y) { return to_dlpack(y, ConsumerStream::none()); }));
  CHECK(is_reported_on_reader([](const Array& y) { return Access(y, AccessMode::read); }));
  CHECK(is_reported_on_reader([&](const Array& y) { return Access(y, AccessMode::read, reader); }));
}

TEST_CASE_METHOD(BadTake, "a bad take is not sent to other ranks", "[comm]") {
  keep_nccl_on_loopback();
  const Comm comm(device(), Comm::unique_id(device()), 1, 0);
  CHECK(is_reported_by([&](const Array& y) { return comm.all_gather(y); }));
  CHECK(holds<int>(comm.send_recv(x, 0, 0), {10, 20, 30}));
}

TEST_CASE_METHOD(BadTake, "the error goes with all that is computed from the result") {
  const Stream other = Stream::create(device());
  const Array total = zeros<int>(other, {});
  CHECK(is_reported_by([&](const Array& y) { read(sum(sort(y.on(other) + 1))); }));
  CHECK(is_reported_by([&](const Array& y) {
    total += sum(y);
    read(total * 2);
  }));
  const Array copy = zeros<int>(other, 2);
  const Graph graph = capture(other, [&] { total.assign(max(copy)); });
  CHECK(is_reported_by([&](const Array& y) {
    copy.assign(y);
    graph.launch();
    read(total);
  }));
  const Array pinned = empty_pinned<int>(device(), 2);
  CHECK(is_reported_by([&](const Array& y) {
    pinned.assign(y);
    return pinned + 1;
  }));
}

TEST_CASE_METHOD(BadTake, "other arrays neither get the error nor take it away", "[gpu]") {
  const Array before = take(x, indices[{0, 1}]);
  const Array y = run();
  const Array after = take(x, indices[{0, 1}]);
  CHECK(holds<int>(before + after, {20}));
  CHECK(holds<int>(x, {10, 20, 30}));
  CHECK(on_another_thread([&] { return holds<int>(indices, {0, 7}); }));
  CHECK(reports([&] { read(y); }));
  CHECK(holds<int>(y, {10, 0}));
}

TEST_CASE_METHOD(BadTake, "nor do other parts of the same array", "[gpu]") {
  const Array rows = zeros<int>(stream, {3, 2});
  take_into(x, indices, rows[1]);
  CHECK(holds<int>(rows[0], {0, 0}));
  CHECK(holds<int>(rows[2] + 1, {1, 1}));
  CHECK(reports([&] { read(rows.index(1, 0)); }));
}

TEST_CASE_METHOD(BadTake, "a sum of many bad results fails until the last is reported", "[gpu]") {
  std::vector<Array> results(40);
  const Array total = zeros<int>(stream, 2);
  for (Array& result : results) {
    result = run();
    total += result;
  }
  results.pop_back();
  for (const Array& result : results) {
    CHECK(fails([&] { read(result); }, {"Take"}, ErrorCode::out_of_range));
    total += 1;
  }
  CHECK(fails([&] { read(total); }, {"Take"}, ErrorCode::out_of_range));
  WeftError_Release(WeftStream_Synchronize(stream.get()));  // It may know of some still.
}

TEST_CASE_METHOD(BadTake, "another thread's wait does not take the error away", "[gpu]") {
  const Array y = run();
  CHECK(on_another_thread([&] { return reports([&] { stream.synchronize(); }); }));
  CHECK(reports([&] { read(y); }));
}

TEST_CASE_METHOD(BadTake, "where threads are shared, no wait takes the error away", "[gpu]") {
  stream.set_fusion_flags(stream.fusion_flags() | WEFT_FUSION_SHARED_THREADS);
  const auto outlasts = [&](const std::function<void()>& wait) {
    const Array y = run();
    const Array good = take(x, indices[{0, 1}]);
    CHECK(reports(wait));
    CHECK(holds<int>(good, {10}));
    CHECK(reports([&] { read(y + 1); }));
    CHECK(holds<int>(y, {10, 0}));
  };
  outlasts([&] { stream.synchronize(); });
  outlasts([&] { stream.record().synchronize(); });
  outlasts([] { device().synchronize(); });

  // Nor from the thread that waited, to which the caller may have moved.
  const Array y = on_another_thread([&] { return run(); });
  CHECK(reports([&] { stream.synchronize(); }));
  CHECK(reports([&] { read(y); }));
}

TEST_CASE_METHOD(BadTake, "where threads are shared, a sum keeps many failures past waits",
                 "[gpu]") {
  stream.set_fusion_flags(stream.fusion_flags() | WEFT_FUSION_SHARED_THREADS);
  std::vector<Array> results(40);
  const Array total = zeros<int>(stream, 2);
  for (Array& result : results) {
    result = run();
    total += result;
    CHECK(reports([&] { stream.synchronize(); }));
  }
  results.pop_back();
  for (const Array& result : results) {
    CHECK(reports([&] { read(result); }));
  }
  CHECK(reports([&] { read(total); }));
  read(total);
}

TEST_CASE_METHOD(BadTake, "a failure that a wait left is freed with its arrays",
                 "[gpu][heap][large]") {
  stream.set_fusion_flags(WEFT_FUSION_OFF | WEFT_FUSION_SHARED_THREADS);
  constexpr int k_rounds = 2000;
  const Array total = zeros<int>(stream, 2);
  const auto blocks_after_failures = [&] {
    int reported = 0;
    for (int round = 0; round < k_rounds; ++round) {
      total += run();
      reported += reports([&] { stream.synchronize(); }) ? 1 : 0;
    }
    CHECK(reported == k_rounds);
    return heap_blocks_held();
  };
  const std::int64_t before = blocks_after_failures();
  CHECK(blocks_after_failures() - before < k_rounds / 10);
  CHECK(reports([&] { read(total); }));
}

TEST_CASE_METHOD(BadTake, "two failures are each reported with their own result", "[gpu]") {
  const Array first = run();
  const Array second = take(x, indices - 12);
  CHECK(fails([&] { read(second); }, {"the index -"}, ErrorCode::out_of_range));
  CHECK(reports([&] { read(first); }));

  const std::vector results{run(), run(), run()};
  CHECK(fails([&] { stream.synchronize(); }, {"2 more"}, ErrorCode::out_of_range));
  CHECK(holds<int>(results[2], {10, 0}));
}

TEST_CASE_METHOD(BadTake, "the error outlasts thousands of good calls that nobody waits for") {
  const Array good = indices[{0, 1}];
  const Array total = zeros<int>(stream, 2);
  CHECK(is_reported_by([&](const Array& y) {
    total += y;
    for (int round = 0; round < 5000; ++round) {
      total += take(x, good);
    }
    read(total);
  }));
}

TEST_CASE("a result that is empty because of a bad value reports it") {
  const auto is_reported = [](const std::function<Array()>& make) {
    return fails([&] { read(make()); }, {" -"}, ErrorCode::out_of_range);
  };
  const Array x = upload<int>({10, 20});
  CHECK(is_reported([] { return bincount(upload<int>({-1, -2})); }));
  CHECK(is_reported([&] { return repeat(x, upload<int>({-1, 0})); }));
  CHECK(fails([&] { return bincount(x * -1, 0).to_vector<std::int64_t>(); }, {"BinCount"},
              ErrorCode::out_of_range));
  CHECK(fails([&] { return repeat(x, upload<int>({-1, 0}), 0, 0).to_vector<int>(); }, {"Repeat"},
              ErrorCode::out_of_range));
  device().synchronize();
}

TEST_CASE_METHOD(BadTake, "an event reports only what was queued before it", "[gpu]") {
  const Event before = stream.record();
  const Array y = run();
  read(x);
  before.synchronize();
  CHECK(reports([&] { read(y); }));
}

TEST_CASE("a bad index is reported after its stream is gone") {
  CHECK(reports([] { read(BadTake().run().on(device())); }));
  CHECK(reports([] {
    static_cast<void>(BadTake().run());
    device().synchronize();
  }));
  CHECK(reports([] {
    auto take = std::make_unique<BadTake>();
    static_cast<void>(take->run());
    const Event done = take->stream.record();
    take.reset();
    done.synchronize();
  }));
}

TEST_CASE("later streams are not blamed for the work of one that is gone", "[gpu][async]") {
  const auto good_take = [] {
    const BadTake take;
    CHECK(holds<int>(weft::take(take.x, take.indices[{0, 1}]), {10}));
    take.stream.synchronize();
  };
  CHECK(reports([] { read(BadTake().run()); }));
  good_take();

  auto bad = std::make_unique<BadTake>();
  Gate gate(bad->stream);
  static_cast<void>(bad->run());
  bad.reset();
  gate.open();
  good_take();
  CHECK(reports([] { device().synchronize(); }));
}

TEST_CASE_METHOD(BadTake, "a graph reports each launch that meets a bad index") {
  Array y;
  Graph graph = capture(stream, [&] { y = run() + 1; });
  const Stream launcher = GENERATE(true, false) ? stream : Stream::create(device());
  const auto is_reported_after_launch = [&](const std::function<void()>& wait) {
    return reports([&] {
      graph.launch(launcher);
      wait();
    });
  };
  CHECK(is_reported_after_launch([&] { launcher.synchronize(); }));
  CHECK(is_reported_after_launch([&] { read(y); }));
  CHECK(is_reported_after_launch([&] { launcher.record().synchronize(); }));

  indices[1].assign(1);
  graph.launch(launcher);
  launcher.synchronize();
  CHECK(holds<int>(y, {11, 21}));

  indices[1].assign(7);
  CHECK(is_reported_after_launch([&] {
    graph.reset();
    launcher.synchronize();
  }));
}

TEST_CASE_METHOD(BadTake, "the launches of one graph are told apart", "[gpu]") {
  Array y;
  const Graph graph = capture(stream, [&] { y = run(); });
  const auto result_with = [&](int index) {
    indices[1].assign(index);
    graph.launch();
    return y.copy();
  };
  const Array good = result_with(1);
  const Array bad = result_with(7);
  CHECK(holds<int>(good, {10, 20}));
  CHECK(reports([&] { read(bad); }));
}

}  // namespace weft::test

// Indices out of range: what they read and write, and when they are reported.

#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/driver.hpp"
#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

using std::int64_t;

namespace {

/** Whether the work and then the wait report a bad index once between them, naming `operation`. */
Outcome reports(
    const std::string& operation, const std::function<void()>& work,
    const std::function<void()>& wait = [] { device().synchronize(); }) {
  const Outcome outcome = fails(
      [&] {
        work();
        wait();
      },
      {operation + " met"}, ErrorCode::out_of_range);
  wait();
  device().synchronize();
  return outcome;
}

/** A stream with a table, indices of which one is bad, and room for a result. */
struct BadTake {
  const Stream stream = Stream::create(device());
  const Array x = from_host<int>(stream, {10, 11, 12});
  const Array indices = from_host<int>(stream, {2, 3, -3});
  const Array into = full<int>(stream, 3, -1);

  void run() const { take_into(x, indices, into); }
};

}  // namespace

TEMPLATE_TEST_CASE("an index out of range reads 0 and writes nothing", "", std::int8_t,
                   std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                   std::uint32_t, std::uint64_t) {
  using Limits = std::numeric_limits<TestType>;
  // Unsigned, -4 is huge; and the greatest uint64 has the bits of -1.
  const auto bad = GENERATE(as<TestType>(), 3, -4, Limits::max(), Limits::max() / 2 + 1,
                            Limits::is_signed ? Limits::min() : 100);
  CAPTURE(+bad);
  const Array indices = upload<TestType>({2, bad, 0});
  const LaidOut x(Layout::offset, std::vector{10, 11, 12}, 3);
  const Array into = full<int>(device(), 3, -1);
  CHECK(reports("Take", [&] { take_into(x.view(), indices, into); }));
  CHECK(holds<int>(into, {12, 0, 10}));
  CHECK(reports("Scatter", [&] { scatter_into(Scatter::add, 5, {indices}, x.view()); }));
  CHECK(holds<int>(x.view(), {15, 11, 17}));
  CHECK(x.gaps_are_intact());
}

TEST_CASE("each index is checked against its own axis") {
  const Array x = upload(counting<int>(6), {2, 3}) + 1;
  const Array rows = upload<int>({0, 0, 2, 1});
  const Array columns = upload<int64_t>({3, int64_t{1} << 32, -3, 1});
  const Array into = full<double>(device(), 4, -1);
  CHECK(reports("Gather", [&] { gather_into(x, {rows, columns}, into); }));
  CHECK(holds<double>(into, {0, 0, 0, 5}));

  const Array picks = upload<int>({3, 1}, {2, 1});
  CHECK(reports("TakeAlongAxis", [&] { return take_along_axis(x, picks); }));
  CHECK(
      reports("ScatterAlongAxis", [&] { scatter_along_axis_into(Scatter::set, 0, picks, x, 1); }));
  CHECK(holds<int>(x, {1, 2, 3, 4, 0, 6}, {2, 3}));
}

TEST_CASE("every way to scatter skips bad indices and reports them") {
  const Scatter how = GENERATE(Scatter::set, Scatter::add, Scatter::max);
  const DType dtype = GENERATE(DType::float16, DType::float32);
  const int64_t slots = GENERATE(3, 1000, 100000);
  const bool repeatable = GENERATE(false, true);
  CAPTURE(how, dtype, slots, repeatable);
  const Array indices =
      upload(tabulate<int64_t>(5000, [&](int64_t i) { return i == 4321 ? 1 : slots + (i % 3); }));
  const Array whole = zeros<float>(device(), 2 * (slots + 3)).cast(dtype);
  const Array into = whole.reshape({slots + 3, 2}).index(1, 0)[Slice::until(slots)];
  CHECK(reports("Scatter", [&] {
    scatter_into(how, 7, {indices}, into, 0, ScatterOptions().repeatable(repeatable));
  }));
  CHECK(holds<int64_t>(flatnonzero(whole), {2}));
  CHECK(holds_one<float>(into[1].cast<float>(), 7));
}

TEST_CASE("clip and wrap make every index good") {
  using Limits = std::numeric_limits<int64_t>;
  const Array x = upload<int>({10, 11, 12});
  const Array indices = upload<int64_t>({-1, 3, -4, Limits::min(), Limits::max()});
  const Array huge = upload<std::uint64_t>({std::numeric_limits<std::uint64_t>::max()});
  CHECK(holds<int>(take(x, indices, 0, IndexMode::clip), {10, 12, 10, 10, 12}));
  CHECK(holds<int>(take(x, indices, 0, IndexMode::wrap), {12, 10, 12, 11, 11}));
  CHECK(holds<int>(take(x, huge, 0, IndexMode::clip), {12}));
  CHECK(holds<int>(take(x, huge, 0, IndexMode::wrap), {10}));
  scatter_into(Scatter::add, 100, {indices}, x, 0, IndexMode::wrap);
  CHECK(holds<int>(x, {110, 211, 212}));
}

TEST_CASE("an empty axis has no good index") {
  const IndexMode mode = GENERATE(IndexMode::check, IndexMode::clip, IndexMode::wrap);
  const Array x = zeros<std::int8_t>(device(), {0, 2});
  const Array into = ones<std::int8_t>(device(), 2);
  CHECK(reports("Take", [&] { take_into(x, 0, into, 0, mode); }));
  CHECK(holds<std::int8_t>(into, {0, 0}));
  const Scatter how = GENERATE(Scatter::set, Scatter::add);
  CHECK(reports("Scatter", [&] {
    scatter_into(how, 1, {0}, x, 0, ScatterOptions().mode(mode).repeatable());
  }));
}

TEST_CASE_METHOD(BadTake, "each kind of wait reports a bad index") {
  CHECK(reports("Take", [&] { run(); }, [&] { stream.synchronize(); }));
  CHECK(reports("Take", [&] { run(); }, [&] { return into.to_vector<int>(); }));
  CHECK(reports("Take", [&] { run(); }, [&] { return nonzero(into); }));
  CHECK(reports("Take", [&] { run(); }, [&] { stream.record().synchronize(); }));
  const Event start = stream.record();
  CHECK(reports("Take", [&] { run(); }, [&] { return elapsed(start, stream.record()); }));
  CHECK(reports("Take", [&] { run(); }));
  CHECK(holds<int>(into, {12, 0, 10}));
}

TEST_CASE_METHOD(BadTake, "a GPU reports to the stream that met the index, once", "[gpu]") {
  run();
  run();
  // Spare rows are read through indices that are out of range on purpose.
  const Array rows = x.reshape({3, 1});
  select_into(rows, x > 100, rows.copy());
  // This waits for the work without being a wait on its stream.
  CHECK(holds<int>(into.on(Stream::create(device())), {12, 0, 10}));
  CHECK(reports("Take", [] {}, [&] { stream.synchronize(); }));
}

TEST_CASE("a bad index is reported after its stream is gone") {
  CHECK(reports("Take", [] { BadTake().run(); }));
}

TEST_CASE("an event reports a bad index after its stream is gone") {
  Event done = device().default_stream().record();
  const auto work = [&] {
    const BadTake take;
    take.run();
    done = take.stream.record();
  };
  CHECK(reports("Take", work, [&] { done.synchronize(); }));
}

TEST_CASE("later streams are not blamed for the work of one that is gone", "[gpu][async]") {
  const auto good_take = [] {
    const BadTake take;
    take_into(take.x, take.indices[{0, 1}], take.into[{0, 1}]);
    return take.stream;
  };
  CHECK(reports("Take", [] { BadTake().run(); }));
  good_take().synchronize();

  auto bad = std::make_unique<BadTake>();
  const Stream later = Stream::create(device());
  const Array x = from_host<int>(later, {10, 11, 12});
  const Array first = from_host<int>(later, {0});
  Gate gate(bad->stream);
  bad->run();
  bad.reset();
  const Array taken = take(x, first);
  gate.open();
  // This waits for the bad take without reporting it.
  {
    const DriverContext context;
    call_driver("cuCtxSynchronize");
  }
  CHECK(holds<int>(taken, {10}));
  good_take().synchronize();
  CHECK(reports("Take", [] {}));
}

TEST_CASE_METHOD(BadTake, "a graph reports each launch that meets a bad index") {
  Graph graph = capture(stream, [&] {
    run();
    into += 1;
  });
  stream.synchronize();
  const Stream launcher = GENERATE(true, false) ? stream : Stream::create(device());
  const auto launch = [&] { graph.launch(launcher); };
  const auto wait = [&] { launcher.synchronize(); };
  CHECK(reports("Take", launch, wait));
  CHECK(holds<int>(into, {13, 1, 11}));
  CHECK(reports("Take", launch, [&] { return into.on(launcher).to_vector<int>(); }));
  CHECK(reports("Take", launch, [&] { launcher.record().synchronize(); }));
  CHECK(reports("Take", launch));

  indices[1].assign(1);
  launch();
  wait();
  CHECK(holds<int>(into, {13, 12, 11}));

  indices[1].assign(-4);
  CHECK(reports(
      "Take",
      [&] {
        launch();
        graph.reset();
      },
      wait));
}

}  // namespace weft::test

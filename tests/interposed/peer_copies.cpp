// Copies between two GPUs. On a machine with one, twin_gpu.c shows it twice.

#include "tests/support/driver.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/layouts.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

void copies_any_view(const Device& other) {
  const std::vector<int> values = noise<int>(35);
  for (const Layout layout : k_layouts) {
    const Array there = LaidOut(layout, values, {5, 7}).view().copy_to(other);
    expect(that(there.device() == other));
    expect(holds(there, values, {5, 7}));
    const LaidOut back(layout, std::vector<int>(35), {5, 7});
    back.view().assign(there);
    expect(holds(back.view(), values, {5, 7}));
    expect(back.gaps_are_intact());
  }
  const Array wide = zeros<double>(other, {2, 2});
  wide.assign(upload<int>({1, 2}));
  expect(holds<double>(wide, {1, 2, 1, 2}, {2, 2}));
  expect(holds<int>(upload<int>({}).copy_to(other), {}));
  const std::vector<int> many = noise<int>(10'000'001);
  expect(holds(upload(many).copy_to(other), many));
}

void follows_the_source_without_waiting(const Device& other) {
  const Array source = zeros<int>(device(), 1000);
  const Array target = zeros<int>(other, 1000);
  source.assign(1);
  Gate gate(source.stream());
  source.assign(7);
  target.assign(source);
  expect(that(!source.stream().done() && !target.stream().done()));
  gate.open();
  expect(holds(target, std::vector(1000, 7)));
}

// The target is on the first GPU here, since only its streams can be held.
void holds_back_the_source(const Device& other) {
  const Array target = zeros<int>(device(), {2, 1000});
  const Array overwritten = full<int>(other, 1000, 3);
  Array released = full<int>(other, 1000, 4);
  Gate gate(target.stream());
  target[0].assign(overwritten);
  target[1].assign(released);
  overwritten.assign(-1);
  released.reset();
  const Array reused = full<int>(other, 1000, -1);
  expect(that(!other.default_stream().done()));
  gate.open();
  expect(holds(target[0], std::vector(1000, 3)));
  expect(holds(target[1], std::vector(1000, 4)));
}

void is_not_captured(const Device& other) {
  const Stream stream = Stream::create(device());
  const Array here = zeros<int>(stream, 4);
  const Array there = zeros<int>(other, 4);
  const Capture capture(stream);
  expect(fails([&] { here.assign(there); }, {"capturing", "between devices"}));
  expect(fails([&] { there.assign(here); }, {"capturing", "between devices"}));
}

const ChildProgram k_copies("peer-copies", [](const Arguments&) {
  const Device other = Device::open(device().ordinal() == 0 ? "cuda:1" : "cuda:0");
  copies_any_view(other);
  follows_the_source_without_waiting(other);
  holds_back_the_source(other);
  is_not_captured(other);
  return expectation_status();
});

}  // namespace

TEST_CASE("copies between GPUs are right, ordered on both, and only queued",
          "[gpu][process][async]") {
  const bool has_one_gpu = Device::count() == 2;
  Variables variables;
  if (has_one_gpu) {
    variables["LD_AUDIT"] = program_beside("libweft_twin_gpu.so");
  }
  const Finished finished = run_child("peer-copies", variables);
  CHECK(finished.status == 0);
  CHECK(finished.output == (has_one_gpu ? "pool opened to cuda:0 with result 0\n"
                                          "pool opened to cuda:1 with result 0\n"
                                        : ""));
}

}  // namespace weft::test

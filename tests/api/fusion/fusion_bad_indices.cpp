// A GPU finds a bad index after the call has returned. Fusion must not change who is told.

#include "tests/api/fusion/fusing.hpp"

namespace weft::test {
namespace {

struct BadTake : Fusing {
  const Array x = from_host<int>(stream, {10, 20});
  const Array indices = from_host<int>(stream, {0, 7});
};

Outcome reports(const Array& array) {
  return fails([&] { return array.to_vector<std::int64_t>(); }, {"Take met the index 7,"},
               ErrorCode::out_of_range);
}

}  // namespace

TEST_CASE_METHOD(BadTake, "a bad index goes only to the results computed from it", "[gpu]") {
  Array sound;
  Array spoilt;
  {
    const Array taken = take(x, indices);
    const Array common = x * 2;
    sound = common + 1;
    spoilt = common + taken;
  }
  CHECK(kernels_pending() == 1);
  CHECK(holds<int>(sound, {21, 41}));
  CHECK(reports(spoilt));
  device().synchronize();
}

TEST_CASE_METHOD(BadTake, "a bad index goes through values that are never stored", "[gpu]") {
  const Array total = sum(take(x, indices) * 2 + 1) - 1;
  const Array sound = sum(x * 2);
  CHECK(holds_one<std::int64_t>(sound, 60));
  CHECK(reports(total));
  device().synchronize();
}

TEST_CASE_METHOD(BadTake, "a bad index goes through a pending write to its destination", "[gpu]") {
  const Array into = zeros<int>(stream, 2);
  into += take(x, indices) * 2;
  const Array later = into + 1;
  CHECK(reports(later));
  device().synchronize();
}

TEST_CASE_METHOD(BadTake, "a bad index is reported though all that used it is dropped") {
  const auto take_and_wait = [&] {
    static_cast<void>(take(x + 1, indices + 0) + 1);
    stream.synchronize();
  };
  CHECK(fails(take_and_wait, {"Take met the index 7,"}, ErrorCode::out_of_range));
}

TEST_CASE_METHOD(BadTake, "a bad index leaves the pending writes to its destination") {
  const Array into = x * 2 + 1;
  const auto take_and_wait = [&] {
    take_into(x, indices, into);
    stream.synchronize();
  };
  CHECK(fails(take_and_wait, {"Take met the index 7,"}, ErrorCode::out_of_range));
  CHECK(holds<int>(into, {21, 41}));
}

}  // namespace weft::test

// Callers that trap, flush subnormals or round in a direction.

#include <cfenv>
#include <cmath>
#include <cstdio>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "tests/api/assorted_calls.hpp"
#include "tests/api/formats/dlpack_tensors.hpp"
#include "tests/support/expect.hpp"
#include "tests/support/process.hpp"

namespace weft::test {
namespace {

void set_mode(const std::string& name) {
  std::fesetenv(FE_DFL_ENV);
  std::fesetround(name == "up" ? FE_UPWARD : name == "down" ? FE_DOWNWARD : FE_TONEAREST);
  if (name == "trap") {
    feenableexcept(FE_ALL_EXCEPT);
  } else if (name == "flagged") {
    std::feraiseexcept(FE_OVERFLOW | FE_DIVBYZERO);
  }
#ifdef __x86_64__
  if (name == "flush") {
    _mm_setcsr(_mm_getcsr() | 0x8040U);
  }
#endif
}

/** The mode and the flags. */
std::vector<unsigned> state() {
  std::vector<unsigned> facts;
  for (const int fact : {std::fegetround(), fegetexcept(), std::fetestexcept(FE_ALL_EXCEPT)}) {
    facts.push_back(fact);
  }
#ifdef __x86_64__
  facts.push_back(_mm_getcsr());
#endif
  return facts;
}

std::vector<std::string> assorted() {
  return assorted_results(200'000);
}

// OpenBLAS gives part of the first to its threads.
std::vector<std::string> products() {
  std::vector<std::string> results;
  for (const Shape& shape : {Shape{512, 512}, Shape{2000, 8, 8}}) {
    const Array x = Random(device(), 1).uniform<float>(shape, 0, 1e-21);
    std::string& bytes = results.emplace_back(x.size() * sizeof(float), '\0');
    matmul(x, x).to_host(bytes.data(), bytes.size());
  }
  return results;
}

// What the C++ wrapper makes of numbers.
std::vector<std::string> wrapped_numbers() {
  static volatile float tiny = 1e-40F;
  static volatile double wide_tiny = 1e-310;
  static volatile std::int64_t odd = (std::int64_t{1} << 60) + 1;
  const FormatOptions exact = FormatOptions().precision(20);
  return {to_string(full<double>(device(), 1, +tiny), exact),
          to_string(arange<double>(device(), +tiny, 2e-40, +tiny), exact),
          to_string(arange<double>(device(), +odd, 2e18, 1e18), exact),
          Term(+tiny).text(),
          Term(+wide_tiny).text(),
          std::to_string(full<float>(device(), 1, -2.75).item<int>()),
          std::to_string(full<double>(device(), 1, +wide_tiny).item<unsigned>())};
}

// Prints a digest of each result: in the mode, which every first use sees, and then without it.
const ChildProgram k_in_mode("in-float-mode", [](const Arguments& arguments) {
  const std::string& calls = arguments.at(0);
  const auto run = calls == "products" ? products : calls == "numbers" ? wrapped_numbers : assorted;
  assorted_file();
  set_mode(arguments.at(1));
  const std::vector<unsigned> before = state();
  std::vector<std::string> results = run();
  expect(that(state() == before));
  set_mode("standard");
  std::ranges::move(run(), std::back_inserter(results));
  for (const std::string& result : results) {
    std::printf("%zx\n", std::hash<std::string>()(result));
  }
  return expectation_status();
});

void check_every_mode(const char* calls) {
  const Finished standard = run_child("in-float-mode", {}, {calls, "standard"});
  CAPTURE(standard.output);
  CHECK(standard.status == 0);
  for (const char* mode : {"up", "down", "flush", "trap", "flagged"}) {
    const Finished child = run_child("in-float-mode", {}, {calls, mode});
    CAPTURE(mode);
    CHECK(child.status == 0);
    CHECK(child.output == standard.output);
  }
}

}  // namespace

TEST_CASE("the caller's floating-point mode changes no result, and is kept", "[process]") {
  check_every_mode("assorted");
  check_every_mode("numbers");
}

TEST_CASE("the mode at the first product does not stay in the threads", "[process][blas]") {
  check_every_mode("products");
}

TEST_CASE("the wrapper's own conversions agree with the standard mode's") {
  for (const std::int64_t value : noise<std::int64_t>(200)) {
    for (const std::int64_t each : {value, value >> 9, value & ~0x1ff, INT64_MIN, INT64_MAX}) {
      REQUIRE(detail::to_double(each) == static_cast<double>(each));
      const auto bits = static_cast<std::uint64_t>(each);
      REQUIRE(detail::to_double(bits) == static_cast<double>(bits));
    }
  }
  CHECK(detail::to_double(-1e-40F) == -1e-40F);
  for (const double value : {0.99, 1.0, -1.5, 123456.789, 0x1p52 - 0.5, 1e300}) {
    CHECK(detail::whole_part(value) == std::trunc(value));
  }
  const Expr scale = fuse([](const auto& x) { return x * -1e-310; });
  CHECK(holds<double>(scale(ones<double>(device(), 1)), {-1e-310}));
}

TEST_CASE("deleters run in the caller's floating-point mode") {
  Produced produced({1});
  static std::vector<int> roundings;
  roundings.clear();
  produced.managed.deleter = [](auto*) { roundings.push_back(std::fegetround()); };
  Array imported = from_dlpack(device(), &produced.managed);
  Array wrapped = wrap(device(), static_cast<int*>(produced.memory.data()), 1, {},
                       [] { roundings.push_back(std::fegetround()); });
  // An export's deleter releases its array, and leaves that one's deleter to the next call.
  Borrowed first(to_dlpack(std::exchange(imported, {}), ConsumerStream::none()));
  Borrowed second(to_dlpack(std::exchange(wrapped, {}), ConsumerStream::none()));
  first.reset();
  second.reset();
  set_mode("up");
  device().synchronize();
  set_mode("standard");
  CHECK(roundings == std::vector{FE_UPWARD, FE_UPWARD});
}

}  // namespace weft::test

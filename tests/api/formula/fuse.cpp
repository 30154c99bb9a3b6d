// Formulas written as C++ lambdas.

#include <cfloat>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

// Users write these lambdas with parameters by value.
// NOLINTBEGIN(performance-unnecessary-value-param)
namespace weft::test {

TEST_CASE("a fused lambda gives the bits of the lambda on arrays") {
  const auto formula = [](auto a, auto b) { return weft::sqrt(a * a + b * b); };
  const auto xs = noise<float>(1003, 1);
  const auto ys = noise<float>(1003, 2);
  const Array fused = fuse(formula)(upload(xs), upload(ys));
  CHECK(same(fused, formula(upload(xs), upload(ys))));
  CHECK(holds(fused, tabulate<float>(1003, [&](auto i) {
                return std::sqrt((xs[i] * xs[i]) + (ys[i] * ys[i]));
              })));
}

TEST_CASE("terms have the brackets that Python needs and no more") {
  const Term a = Term::input("a");
  const Term b = Term::input("b");
  CHECK((a + b * a).text() == "a+b*a");
  CHECK(((a + b) * a).text() == "(a+b)*a");
  CHECK((a - b - a).text() == "a-b-a");
  CHECK((a + (b + a)).text() == "a+(b+a)");
  CHECK((-(a * b) % -a).text() == "-(a*b)%-a");
  CHECK((a - -2).text() == "a--2");
  CHECK(((a < b) == (b < a)).text() == "(a<b)==(b<a)");
  CHECK((a & (b == a)).text() == "a&(b==a)");
  CHECK(((a | b) ^ (~a << 1)).text() == "(a|b)^~a<<1");
  CHECK((!a || b).text() == "logical_or(logical_not(a),b)");
  CHECK(pow(-2, a + b).text() == "pow(-2,a+b)");
  CHECK(where(a > 0, cast<float>(a), clip(b, 0.0, true)).text() ==
        "where(a>0,float32(a),clip(b,0.0,True))");
}

TEST_CASE("every operator means the same when fused") {
  const auto formula = [](auto a, auto b) {
    auto total = (a - (b - -3)) * +a % 7;
    total += ((a << 2) | (~b >> 1)) ^ (a & b);
    total -= where((a < b) != (a >= 2 && !(b == 1)), -a, b);
    return total / 2;
  };
  const std::vector<int> as{5, -8, 1, 0};
  const std::vector<int> bs{1, 3, -6, 0};
  const auto expected = tabulate<double>(4, [&](auto i) {
    const int a = as[i];
    const int b = bs[i];
    int total = ((((a - (b + 3)) * a) % 7) + 7) % 7;
    total += ((a * 4) | (~b >> 1)) ^ (a & b);
    total -= (a < b) != (a >= 2 && b != 1) ? -a : b;
    return total / 2.0;
  });
  CHECK(holds(fuse(formula)(upload(as), upload(bs)), expected));
  CHECK(holds(formula(upload(as), upload(bs)), expected));
}

TEST_CASE("numbers in a fused lambda keep their value and kind") {
  const Array one = ones<double>(device(), {});
  const double infinity = std::numeric_limits<double>::infinity();
  for (const double value : {0.1, 1.0 / 3, -0.0, 1e22, 1e300, -DBL_MAX, DBL_TRUE_MIN,
                             123456789012345680.0, infinity, -infinity, std::nan("")}) {
    CHECK(holds_one(fuse([value](auto x) { return x * value; })(one), value));
  }
  CHECK(holds_one<double>(fuse([](auto x) { return x * 0.1F; })(one), 0.1F));

  const Array zero = zeros<std::int64_t>(device(), {});
  for (const std::int64_t value : {INT64_MIN, INT64_MAX}) {
    CHECK(holds_one(fuse([value](auto x) { return x + value; })(zero), value));
  }
  CHECK(holds_one(fuse([](auto x) { return x + UINT64_MAX; })(zero.cast<std::uint64_t>()),
                  UINT64_MAX));
  CHECK(holds_one(fuse([](auto x) { return x + 2.0; })(zero), 2.0));
  CHECK(holds_one(fuse([](auto x) { return x | false; })(zero == 0), true));
}

TEST_CASE("fuse counts the parameters of a lambda") {
  CHECK(fuse([](const auto& a) { return -a; }).input_count() == 1);
  CHECK(fuse([](const Term&, auto, auto&& c) { return c; }).input_count() == 3);
  // The fifth input is named e, which hides the constant.
  const Expr total = fuse<40>([](auto... each) { return (... + each); });
  CHECK(holds<int>(total.eval(std::vector<Array>(40, upload<int>({1, 2}))), {40, 80}));
}

TEST_CASE("a lambda that ends in a reduction stores no values") {
  const auto error = fuse([](auto a, auto b) { return mean(square(a - b)); });
  const Array x = full<float>(device(), 1 << 20, 4);
  Array result;
  CHECK(peak_bytes_of([&] { result = error(x, 1); }) < static_cast<std::int64_t>(x.nbytes() / 100));
  CHECK(holds_one<float>(result, 9));

  const auto row_dot =
      fuse([](auto a, auto b) { return sum(a * b, -1, ReduceOptions().keep_dims()); });
  const Array into = empty<float>(device(), {2, 1});
  row_dot.eval_into({upload<float>({1, 2, 3, 4}, {2, 2}), upload<float>({10, 1})}, into);
  CHECK(holds<float>(into, {12, 34}, {2, 1}));
}

TEST_CASE("a term that is used twice is written once") {
  const Term difference = Term::input("a") - 1;
  CHECK((difference * difference).text() == "_0=a-1;_0*_0");
}

TEST_CASE("a long chain stays within the limit on nesting") {
  const auto horner = [](auto x) {
    auto total = x;
    for (int power = 0; power < 150; ++power) {
      total = (total + power) * x;
    }
    return total;
  };
  const Array x = upload<std::uint32_t>({3, 7});
  CHECK(same(fuse(horner)(x), horner(x)));
}

TEST_CASE("a loop is written out up to a stated limit") {
  const auto iterate = [](int rounds) {
    return fuse([rounds](auto x) {
      for (int round = 0; round < rounds; ++round) {
        x = x * x + 1;
      }
      return x;
    });
  };
  std::uint32_t expected = 3;
  for (int round = 0; round < 200; ++round) {
    expected = (expected * expected) + 1;
  }
  CHECK(holds<std::uint32_t>(iterate(200)(upload<std::uint32_t>({3})), {expected}));
  CHECK(fails([&] { return iterate(1000); }, {"weft::fuse", "1024"}));
}

}  // namespace weft::test
// NOLINTEND(performance-unnecessary-value-param)

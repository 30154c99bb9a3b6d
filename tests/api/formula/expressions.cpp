// Evaluating formulas given as text.

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("an expression knows its text and inputs") {
  const Expr expr("speed * time", {"speed", "time"});
  CHECK(expr.text() == "speed * time");
  CHECK(expr.input_count() == 2);
  CHECK(expr.input_name(1) == "time");
  CHECK(WeftExpr_GetInputName(expr.get(), 2) == nullptr);
  CHECK(WeftExpr_GetInputName(expr.get(), -1) == nullptr);
}

TEST_CASE("an expression has the bits of the separate calls") {
  const DType dtype = GENERATE(DType::float16, DType::bfloat16, DType::float32, DType::float64);
  CAPTURE(dtype);
  const auto input = [&](int seed) { return upload(noise<double>(5003, seed)).cast(dtype); };
  const Array a = input(1);
  const Array b = input(2);
  const Array c = input(3);
  const auto fused = [&](const char* text) { return Expr(text, {"a", "b", "c"})(a, b, c); };
  CHECK(same(fused("a*b + c*sin(a)"), a * b + c * sin(a)));
  CHECK(same(fused("sqrt(a*a + b*b) / (c + 0.1)"), sqrt(a * a + b * b) / (c + 0.1)));
}

TEST_CASE("an expression promotes and wraps at each step") {
  const Array a = upload(noise<std::int8_t>(1001, 1));
  const Array b = upload(noise<std::uint8_t>(1001, 2));
  const Array c = upload(noise<float>(1001, 3));
  const auto fused = [&](const char* text) { return Expr(text, {"a", "b", "c"})(a, b, c); };
  CHECK(same(fused("(a*a + b) // 3 * c"), floor_divide(a * a + b, 3) * c));
  CHECK(same(fused("where(a < b, float64(c), 2)"), where(a < b, c.cast<double>(), 2)));
}

TEST_CASE("a product is rounded before it is added") {
  // With one rounding, as in a fused multiply-add, the result would be 2^-24.
  const Array a = upload<float>({1 + 0x1p-12F});
  const Array c = upload<float>({-(1 + 0x1p-11F)});
  CHECK(holds<float>(Expr("a*a + c", {"a", "c"})(a, c), {0}));
}

TEST_CASE("inputs of an expression broadcast, and may be scalars or unused") {
  const Expr blend("t*a + (1 - t)*b", {"a", "b", "t", "unused"});
  const Array column = upload<float>({0, 8}, {2, 1});
  const Array row = upload<float>({4, 12});
  const Array misfit = zeros<double>(Device::cpu(), 7);
  CHECK(holds<float>(blend(column, row, 0.25, misfit), {3, 9, 5, 11}, {2, 2}));

  const Array into = empty<double>(device(), 2);
  blend.eval_into({4, 8, 0.5, 0}, into);
  CHECK(holds<double>(into, {6, 6}));
  CHECK(fails([&] { return blend(4, 8, 0.5, 0); }, {"WeftExpr_Eval", "scalar"}));
  CHECK(fails([&] { return blend(column, row); }, {"WeftExpr_Eval", "2", "4"}));
  CHECK(fails([&] { return blend(row, zeros<float>(device(), 3), 0, 0); }, {"(2,)", "(3,)"}));
}

TEST_CASE("an expression that is one input gives a copy") {
  const Array x = upload<int>({1, 2});
  const Array result = Expr("x", {"x"})(x);
  x.assign(0);
  CHECK(holds<int>(result, {1, 2}));
}

TEST_CASE("an expression takes 64 inputs") {
  const Array table = upload(counting<int>(192), {64, 3});
  std::vector<std::string> names;
  std::vector<Array> rows;
  std::string text = "0";
  for (int row = 0; row < 64; ++row) {
    names.push_back("x" + std::to_string(row));
    rows.push_back(table[row]);
    text += (row % 2 == 0 ? "-" : "+") + names.back();
  }
  CHECK(holds<int>(Expr(text, names).eval(rows), {96, 96, 96}));
}

TEST_CASE("64 inputs may each have strides of their own on a dozen axes") {
  // On a GPU their strides take more than the 4 KiB that a kernel could be given before CUDA 12.1.
  constexpr int k_rank = 12;
  const Array cube = upload(counting<int>(1 << k_rank), std::vector<std::int64_t>(k_rank, 2));
  std::vector<std::int32_t> axes = counting<std::int32_t>(k_rank);
  std::mt19937 random(1);
  std::vector<std::string> names;
  std::vector<Array> views;
  std::string text = "0";
  Array total = zeros_like(cube);
  for (int input = 0; input < 64; ++input) {
    std::shuffle(axes.begin(), axes.end(), random);
    views.push_back(cube.permute(axes));
    names.push_back("x" + std::to_string(input));
    text += "+" + names.back();
    total += views.back().copy();
  }
  const Expr expr(text, names);
  CHECK(same(expr.eval(views), total));
  CHECK(same(expr.reduce(Reduction::max, views, {1, 4, 9}), max(total, {1, 4, 9})));
}

TEST_CASE("an expression makes no temporaries") {
  const Array a = full<float>(device(), 1 << 20, 3);
  const Array b = ones_like(a);
  const Array into = empty_like(a);
  const Expr squares("(a - b)**2", {"a", "b"});
  CHECK(peak_bytes_of([&] { squares.eval_into({a, b}, into); }) == 0);
  CHECK(into[-1].item<float>() == 4);

  Array total;
  CHECK(peak_bytes_of([&] { total = squares.reduce(Reduction::sum, {a, b}); }) <
        static_cast<std::int64_t>(a.nbytes() / 100));
  CHECK(holds_one<float>(total, 4 << 20));
}

TEST_CASE("an expression is reduced over axes and with options") {
  const Expr product("a * b", {"a", "b"});
  const Array a = upload<float>({1, 2, NAN, 4, 5, 6}, {2, 3});
  const Array b = upload<float>({1, -1, 2});
  CHECK(holds<float>(product.reduce(Reduction::sum, {a, b}, 1), {NAN, 11}));
  CHECK(holds<float>(
      product.reduce(Reduction::max, {a, b}, 0, ReduceOptions().skip_nan().keep_dims()),
      {4, -2, 12}, {1, 3}));
  CHECK(holds_one<std::int64_t>(product.reduce(Reduction::argmin, {a[1], b}), 1));

  const Array into = empty<double>(device(), {});
  product.reduce_into(Reduction::mean, {a[1], 2}, into);
  CHECK(holds_one<double>(into, 10));
}

}  // namespace weft::test

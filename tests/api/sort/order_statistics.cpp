// Top-k and quantiles. tests/numpy compares every dtype and size with NumPy.

#include <limits>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

using Indices = std::vector<std::int64_t>;

constexpr float k_nan = std::numeric_limits<float>::quiet_NaN();
constexpr float k_infinity = std::numeric_limits<float>::infinity();

}  // namespace

TEST_CASE("top-k gives ties to the lower position and takes NaNs last") {
  const Array x = upload<float>({k_nan, 5, 1, 5, 1, 7});
  const TopK largest = top_k(x, 2);
  CHECK(holds<float>(largest.values, {7, 5}));
  CHECK(holds(largest.indices, Indices{5, 1}));
  CHECK(holds(top_k(x, 6).indices, Indices{5, 1, 3, 2, 4, 0}));
  CHECK(holds(top_k(x, 6, 0, Top::smallest).indices, Indices{2, 4, 1, 3, 5, 0}));
}

TEST_CASE("either result of top-k may be left out") {
  const int size = GENERATE(100, 100'000);
  const int k = GENERATE_COPY(2, size / 2);
  const Array x = upload(shuffled<float>(size));
  const TopK both = top_k(x, k);
  CHECK(holds(both.values, tabulate<float>(k, [&](auto i) { return size - 1 - i; })));

  WeftArray* out = nullptr;
  check(WeftArray_TopK(x.get(), 0, k, 0, &out, nullptr));
  CHECK(same(Array::adopt(out), both.values));
  check(WeftArray_TopK(x.get(), 0, k, 0, nullptr, &out));
  CHECK(same(Array::adopt(out), both.indices));
  top_k_into(x, k, {x[{0, k}], Array()});
  CHECK(same(x[{0, k}], both.values));
}

TEST_CASE("top-k refuses bad arguments and says why") {
  const Array x = upload<std::int64_t>({2, 1, 3});
  CHECK(fails([&] { return top_k(x, 4); }, {"WeftArray_TopK", "k is 4", "3"}));
  CHECK(fails([&] { return top_k(x, -1); }, {"k is -1"}));
  CHECK(fails(WeftArray_TopK(x.get(), 0, 1, 0, nullptr, nullptr), {"both NULL"}));
  CHECK(fails([&] { top_k_into(x, 3, {x, x}); }, {"overlap"}));
  CHECK(fails([&] { top_k_into(x, 3, {x, upload<int>({0})}); }, {"(1,)", "(3,)"}));
  CHECK(holds<std::int64_t>(x, {2, 1, 3}));
}

TEST_CASE("quantiles follow their method") {
  const Array x = upload<int>({40, 10, 30, 20});
  const auto by = [&](QuantileMethod method) {
    return quantiles(x, {0.5, 0.25}, {}, QuantileOptions().method(method));
  };
  CHECK(holds<double>(by(QuantileMethod::linear), {25, 17.5}));
  CHECK(holds<double>(by(QuantileMethod::midpoint), {25, 15}));
  CHECK(holds<int>(by(QuantileMethod::lower), {20, 10}));
  CHECK(holds<int>(by(QuantileMethod::higher), {30, 20}));
  CHECK(holds<int>(by(QuantileMethod::nearest), {30, 20}));
  CHECK(holds_one<double>(median(x), 25));
  CHECK(holds<double>(median(x.reshape({2, 2}), 0), {35, 15}));
  CHECK(holds<double>(quantiles(x, {}), {}));
}

TEST_CASE("quantiles beside infinities and the largest floats are not NaN") {
  CHECK(holds<float>(quantiles(upload<float>({1, k_infinity, -k_infinity}), {0, 0.3, 0.5, 0.9, 1}),
                     {-k_infinity, -k_infinity, 1, k_infinity, k_infinity}));
  constexpr double k_largest = std::numeric_limits<double>::max();
  CHECK(holds_one<double>(median(upload<double>({k_largest, -k_largest})), 0));
}

TEST_CASE("quantiles refuse bad arguments and say why") {
  const Array x = upload<float>({2, 1, 3});
  CHECK(fails([&] { return quantiles(x, {0.5, 1.5}); }, {"WeftArray_Quantile", "q[1] is 1.5"}));
  CHECK(fails([&] { return quantile(x, k_nan); }, {"q[0]", "from 0 to 1"}));
  CHECK(fails([&] { return median(x[{0, 0}]); }, {"extent 0"}));
  CHECK(fails([&] { median_into(x, x); }, {"into", "shape"}));
  const double half = 0.5;
  const WeftQuantileOptions options{sizeof(options), 0, 6, 0};
  WeftArray* out = nullptr;
  CHECK(fails(WeftArray_Quantile(x.get(), &half, 1, nullptr, WEFT_ALL_AXES, &options, &out),
              {"method is 6"}));
  CHECK(fails(WeftArray_Quantile(x.get(), nullptr, 1, nullptr, WEFT_ALL_AXES, nullptr, &out),
              {"q is NULL"}));
}

TEST_CASE("selection from a long row copies none of it") {
  constexpr std::int64_t k_size = 16 * k_mebibyte;
  const Array x = upload(shuffled<float>(k_size));
  CHECK(peak_bytes_of([&] { top_k(x, 100); }) < k_size * 4 / 100);
  // The CPU has a table of counts for each thread.
  CHECK(peak_bytes_of([&] { median(x); }) < k_size * 4 / (on_gpu() ? 100 : 3));
}

TEST_CASE("captured selections follow their data") {
  const int size = GENERATE(301, 300'001);
  const Stream stream = Stream::create(device());
  Array x = from_host(stream, shuffled<float>(size));
  TopK top;
  Array middle;
  const Graph graph = capture(stream, [&] {
    x += 1;
    top = top_k(x, 2, 0, Top::smallest);
    middle = median(x);
  });
  for (int replay = 1; replay <= 3; ++replay) {
    graph.launch();
    CHECK(holds(top.values, tabulate<float>(2, [&](auto i) { return replay + i; })));
    const int expected = (size / 2) + replay;
    CHECK(holds_one(middle, static_cast<float>(expected)));
  }
}

TEST_CASE("so do captured selections that first narrow their search", "[large]") {
  constexpr std::int64_t k_size = (16 * k_mebibyte) + 1;
  const Stream stream = Stream::create(device());
  Array x = from_host(stream, shuffled<double>(k_size));
  TopK top;
  Array middle;
  const Graph graph = capture(stream, [&] {
    x *= -2;
    top = top_k(x, 1, 0, Top::smallest);
    middle = median(x);
  });
  double scale = 1;
  for (int replay = 0; replay < 3; ++replay) {
    graph.launch();
    scale *= -2;
    CHECK(holds<double>(top.values, {std::min(scale * (k_size - 1), 0.0)}));
    CHECK(holds_one(middle, scale * (k_size - 1) / 2));
  }
}

}  // namespace weft::test

// Sort, argsort and lexsort. tests/numpy compares every dtype and size with NumPy.

#include <algorithm>
#include <limits>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {
namespace {

using Indices = std::vector<std::int64_t>;

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

Array bits_of(const Array& floats) {
  return floats.reinterpret(DType::uint32);
}

// A formula of each position i, made on the device.
Array of_positions(const std::string& formula, std::int64_t first, std::int64_t last) {
  return Expr(formula, {"i"})(arange<std::int64_t>(device(), first, last));
}

}  // namespace

TEST_CASE("a NaN with its sign bit set sorts last in both directions, and keeps its bits") {
  constexpr std::uint32_t k_nan = 0xFFC00000;
  const int size = GENERATE(50, 5000);
  const Array x = upload(counting<float>(size));
  copy_into(k_nan, bits_of(x)[1]);

  auto rising = tabulate<float>(size - 1, [](auto i) { return i == 0 ? 0 : i + 1; });
  CHECK(holds(sort(x)[{0, size - 1}], rising));
  CHECK(holds_one(bits_of(sort(x))[size - 1], k_nan));
  CHECK(holds_one<std::int64_t>(argsort(x)[size - 1], 1));

  const Array falling = sort(x, 0, Order::descending);
  std::reverse(rising.begin(), rising.end());
  CHECK(holds(falling[{0, size - 1}], rising));
  CHECK(holds_one(bits_of(falling)[size - 1], k_nan));
}

TEST_CASE("zeros are equal in a sort, and keep their signs") {
  const Array x = upload<float>({0.0F, -0.0F, -1, 0.0F, -0.0F});
  CHECK(holds(argsort(x), Indices{2, 0, 1, 3, 4}));
  CHECK(holds<float>(sort(x), {-1, 0.0F, -0.0F, 0.0F, -0.0F}));
  CHECK(holds(argsort(x, 0, Order::descending), Indices{0, 1, 3, 4, 2}));
  CHECK(holds<float>(sort(x, 0, Order::descending), {0.0F, -0.0F, 0.0F, -0.0F, -1}));
}

TEST_CASE("all true bytes are equal in a sort") {
  const Array x = upload<std::uint8_t>({255, 0, 2, 1}).reinterpret(DType::boolean);
  CHECK(holds(argsort(x), Indices{1, 0, 2, 3}));
  sort_into(x, x);
  CHECK(holds<std::uint8_t>(x.reinterpret(DType::uint8), {0, 1, 1, 1}));
}

TEST_CASE("a sort works after memory has run out") {
  const auto values = noise<int>(1'000'000);
  const Array x = upload(values);
  CHECK(fails([] { return empty<std::uint8_t>(device(), std::int64_t{1} << 50U); }, {},
              ErrorCode::out_of_memory));
  CHECK(holds(sort(x), sorted(values)));
  {
    const PoolLimit limit(k_mebibyte);
    CHECK(fails([&] { return argsort(x); }, {"WeftArray_ArgSort"}, ErrorCode::out_of_memory));
  }
  CHECK(holds(sort(x), sorted(values)));
}

TEST_CASE("a sort takes one copy of its keys and indices as scratch") {
  constexpr std::int64_t k_size = 2 * k_mebibyte;
  const Array x = upload(noise<float>(k_size));
  const Array indices = empty<std::int64_t>(device(), k_size);
  CHECK(peak_bytes_of([&] { argsort_into(x, indices); }) < k_size * 12 * 11 / 10);
  CHECK(peak_bytes_of([&] { sort_into(x, x); }) < k_size * 4 * 11 / 10);
}

TEST_CASE("a sort's destination may overlap its input") {
  const int size = GENERATE(10, 10'000);
  const auto values = noise<std::int64_t>(size);
  const Array storage = concat({upload(values), upload<std::int64_t>({0})});
  sort_into(storage[{0, size}], storage[{1, size + 1}]);
  CHECK(holds(storage[{1, size + 1}], sorted(values)));

  const Array x = upload(values);
  const Array order = argsort(x);
  argsort_into(x, x);
  CHECK(same(x, order));
}

TEST_CASE("lexsort lets the last key decide first") {
  const Array time = upload<float>({3, 1, 2, 1, 2});
  const Array symbol = upload<std::int16_t>({7, 7, -1, 7, -1});
  CHECK(holds(lexsort({time, symbol}), Indices{2, 4, 1, 3, 0}));
  CHECK(holds(lexsort({time, symbol}, 0, {Order::descending, Order::ascending}),
              Indices{2, 4, 0, 1, 3}));
}

TEST_CASE("each replay of a captured sort follows the range of its own data") {
  const int size = GENERATE(300, 30'000);
  const Stream stream = Stream::create(device());
  const Array x = full<int>(stream, size, 0);
  Array values;
  Array order;
  Array by_keys;
  const Graph graph = capture(stream, [&] {
    values = sort(x);
    order = argsort(x);
    by_keys = lexsort({x, x});
  });
  const auto bits = noise<int>(size);
  for (const int divisor : {1 << 26, 1, std::numeric_limits<int>::max(), 1 << 12}) {
    const auto data = tabulate<int>(size, [&](auto i) { return bits[i] / divisor; });
    copy_into(upload(data), x);
    graph.launch();
    Indices expected = counting<std::int64_t>(size);
    std::stable_sort(expected.begin(), expected.end(),
                     [&](auto a, auto b) { return data[a] < data[b]; });
    CHECK(holds(values, sorted(data)));
    CHECK(holds(order, expected));
    CHECK(holds(by_keys, expected));
  }
}

TEST_CASE("sorts refuse bad arguments and say why") {
  const Array x = upload<float>({2, 1, 3});
  WeftArray* out = nullptr;
  CHECK(fails([&] { return sort(x, 1); }, {"WeftArray_Sort", "axis"}));
  CHECK(fails([&] { return argsort(x[0]); }, {"WeftArray_ArgSort", "axis"}));
  CHECK(fails(WeftArray_Sort(x.get(), 0, 2, &out), {"flags"}));
  CHECK(fails([&] { sort_into(x, x[{0, 2}]); }, {"into", "(2,)", "(3,)"}));
  CHECK(fails([&] { sort_into(x, upload<int>({0, 0, 0})); }, {"into", "same_kind"}));
  CHECK(fails([&] { return lexsort({x, x[{0, 2}]}); }, {"keys[1]", "(2,)", "(3,)"}));
  CHECK(fails([&] { return lexsort({x, x}, 0, {Order::ascending}); }, {"one for each key"}));
  CHECK(fails(WeftArray_LexSort(nullptr, 0, 0, nullptr, &out), {"at least one key"}));
  CHECK(holds<float>(x, {2, 1, 3}));
}

TEST_CASE("rows beyond one batch are sorted and selected from", "[gpu][large]") {
  // Each row holds its own number plus 0 to length - 1, shuffled. The last batch is shorter.
  const std::int64_t length = GENERATE(4093, 5003);
  constexpr std::int64_t k_rows = 17'003;
  const Array row_numbers = arange<int>(device(), 0, k_rows).reshape({k_rows, 1});
  const Array shuffled =
      of_positions("i * 1237 % " + std::to_string(length), 0, length).cast<int>();
  const Array x = row_numbers + shuffled;
  const auto all_equal = [](const Array& a, const Array& b) { return all(a == b).item<bool>(); };
  const Array expected = row_numbers + arange<int>(device(), 0, length);
  CHECK(all_equal(sort(x), expected));
  CHECK(all_equal(argsort(x), argsort(shuffled)));
  CHECK(all_equal(top_k(x, 3, 1, Top::smallest).values, expected(Slice(), Slice(0, 3))));
  CHECK(all_equal(median(x, 1, QuantileOptions().keep_dims()), row_numbers + (length / 2)));
}

TEST_CASE("more than 2^32 elements are sorted and selected from exactly", "[gpu][large]") {
  // The size is prime, so the products' remainders are a shuffle of the positions.
  constexpr std::int64_t k_size = (std::int64_t{1} << 32U) + 15;
  constexpr std::int64_t k_piece = std::int64_t{1} << 27U;
  const auto for_each_piece = [&](const auto& visit) {
    for (std::int64_t first = 0; first < k_size; first += k_piece) {
      visit(first, std::min(first + k_piece, k_size));
    }
  };
  const Array x = empty<std::uint32_t>(device(), k_size);
  for_each_piece([&](std::int64_t first, std::int64_t last) {
    copy_into(of_positions("(i + 1) * 1000000007 % 4294967311 // 2", first, last),
              x[{first, last}]);
  });

  CHECK(holds_one<double>(median(x), ((k_size - 1) / 2) >> 1U));
  const TopK lowest = top_k(x, 5000, 0, Top::smallest);
  CHECK(holds(lowest.values, tabulate<std::uint32_t>(5000, [](auto i) { return i / 2; })));
  CHECK(holds_one(lowest.indices[1], k_size - 1));

  sort_into(x, x);
  std::int64_t wrong = 0;
  for_each_piece([&](std::int64_t first, std::int64_t last) {
    const Array expected = of_positions("i // 2", first, last);
    wrong += count_nonzero(x[{first, last}] != expected).item<std::int64_t>();
  });
  CHECK(wrong == 0);
}

}  // namespace weft::test

// Sort, argsort and lexsort. tests/numpy compares every dtype and size with NumPy.

#include <algorithm>
#include <functional>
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

TEST_CASE("a sort that runs out of memory leaves its destination alone") {
  constexpr std::int64_t k_size = 100'000;
  const Array x = upload(noise<std::int64_t>(2 * k_size)).reshape({k_size, 2}).index(1, 0);
  const Array bytes = x.cast<std::int8_t>();
  const Array into = full<std::int64_t>(device(), k_size, -1);
  const std::vector<std::function<void()>> calls{[&] { sort_into(x, into); },
                                                 [&] { argsort_into(x, into); },
                                                 [&] { lexsort_into({bytes, bytes, x}, into); }};
  for (const auto& call : calls) {
    // More and more memory is allowed, until there is enough.
    for (std::int64_t nbytes = 0;; nbytes += 3 * k_size) {
      CAPTURE(&call - calls.data(), nbytes);
      into.assign(-1);
      try {
        const PoolLimit limit(nbytes);
        call();
        break;
      } catch (const Error& error) {
        REQUIRE(error.code() == ErrorCode::out_of_memory);
      }
      REQUIRE(holds(into, Indices(k_size, -1)));
    }
  }
}

TEST_CASE("a sort takes one copy of its keys and indices as scratch, on any axis and view",
          "[large]") {
  struct Case {
    const char* name;
    Shape stored;
    std::function<Array(const Array&)> view;
    int axis;
  };
  constexpr std::int64_t k_long = 2 * k_mebibyte;
  const auto whole = [](const Array& array) { return array; };
  const Case layout = GENERATE_COPY(
      Case{"one row", {k_long}, whole, 0},
      Case{"a column", {k_long, 2}, [](const Array& array) { return array.index(1, 0); }, 0},
      Case{"three columns", {700'001, 3}, whole, 0}, Case{"short columns", {1000, 2100}, whole, 0},
      Case{"rows just too long for a block", {512, 4097}, whole, 1},
      Case{"a middle axis", {2, 5000, 211}, whole, 1});
  const DType dtype = GENERATE(DType::uint8, DType::float32, DType::int64);
  CAPTURE(layout.name, dtype);
  const Array indices = layout.view(empty(device(), layout.stored, DType::int64));
  const Array x = layout.view(empty(device(), layout.stored, dtype));
  // Wide keys of a narrow range: the CPU has no room for those of a wide one beside their places.
  copy_into(of_positions("i * 7919 % 100003", 0, x.size()).reshape(x.shape()), x);

  // A radix sort also keeps counts: up to a byte for every four keys.
  const auto is_one_copy = [&](std::int64_t nbytes, const std::function<void()>& call) {
    return peak_bytes_of(call) <= nbytes + (x.size() / 3);
  };
  const auto keys_nbytes = static_cast<std::int64_t>(x.nbytes());
  const Array packed = empty(device(), x.shape(), DType::int64);
  for (const Array& into : {indices, packed}) {
    CHECK(is_one_copy(keys_nbytes + (8 * x.size()), [&] { argsort_into(x, into, layout.axis); }));
  }
  const Array values = empty(device(), x.shape(), dtype);
  for (const Array& into : {values, x}) {
    CHECK(is_one_copy(keys_nbytes, [&] { sort_into(x, into, layout.axis); }));
  }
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

TEST_CASE("rows beyond one batch are sorted and selected from", "[gpu][large][greedy]") {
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

TEST_CASE("more than 2^32 elements are sorted and selected from exactly", "[gpu][large][greedy]") {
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

TEST_CASE("positions past 2^32 are sorted exactly", "[gpu][large][greedy]") {
  // With the position i = 256 * row + column, the first key is 255 - column, and the second is 1
  // if the column is odd. Each column so becomes a stretch of the result, in the order of its rows.
  constexpr std::int64_t k_rows = (std::int64_t{1} << 24U) + 3;
  constexpr std::int64_t k_size = 256 * k_rows;
  const auto repeated = [&](const std::string& formula) {
    const Array keys = empty<std::uint8_t>(device(), {k_rows, 256});
    copy_into(of_positions(formula, 0, 256), keys);
    return keys.reshape(k_size);
  };
  const auto count_wrong = [&](const Array& order, const std::string& column_of_stretch) {
    const Array columns = of_positions(column_of_stretch, 0, 256).reshape({256, 1});
    const Expr differs("order != 256 * row + column", {"order", "row", "column"});
    return differs
        .reduce(Reduction::count_nonzero,
                {order.reshape({256, k_rows}), arange<std::int64_t>(device(), 0, k_rows), columns})
        .item<std::int64_t>();
  };
  const PoolLimit fits_an_80_gb_card(75 * 1024 * k_mebibyte);
  const Array falling = repeated("255 - i");
  CHECK(count_wrong(argsort(falling), "255 - i") == 0);
  CHECK(count_wrong(lexsort({falling, repeated("i % 2")}), "254 - i % 128 * 2 + i // 128") == 0);
}

}  // namespace weft::test

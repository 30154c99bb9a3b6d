// How much memory scans, segments and runs take beyond their results.

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

constexpr std::int64_t k_input_bytes = 8 * k_mebibyte;

/** Lines along axis 0 with `columns` side by side, of k_input_bytes in all or just under. */
Array input_of(DType dtype, std::int64_t columns) {
  const auto item_bytes = static_cast<std::int64_t>(zeros(device(), {1}, dtype).nbytes());
  return zeros(device(), {k_input_bytes / item_bytes / columns, columns}, dtype);
}

}  // namespace

TEST_CASE("a segmented reduction takes under 1% of its input as scratch", "[large]") {
  const DType dtype = GENERATE(DType::uint8, DType::float16);
  const std::int64_t columns = GENERATE(1, 3, 1000);
  const Reduction reduction = GENERATE(Reduction::sum, Reduction::var, Reduction::argmax);
  CAPTURE(dtype, columns, reduction);
  const Array x = input_of(dtype, columns);
  const Array offsets = upload<std::int64_t>({0, 7, x.shape()[0]});
  const Array into = segmented_reduce(reduction, x, offsets, 0);
  CHECK(peak_bytes_of([&] { segmented_reduce_into(reduction, x, offsets, into, 0); }) <
        k_input_bytes / 100);
}

TEST_CASE("scans take under 1% of their input as scratch, whatever they store", "[large]") {
  const std::int64_t columns = GENERATE(1, 3, 1000);
  CAPTURE(columns);
  const Array x = input_of(DType::uint8, columns);
  const Array offsets = upload<std::int64_t>({0, 7, x.shape()[0]});
  const Array integers = empty<std::int32_t>(device(), x.shape());
  const Array doubles = empty<double>(device(), x.shape());
  CHECK(peak_bytes_of([&] { scan_into(Reduction::sum, x, integers, 0); }) < k_input_bytes / 100);
  CHECK(peak_bytes_of([&] { scan_into(Reduction::max, x, doubles, 0); }) < k_input_bytes / 100);
  CHECK(peak_bytes_of([&] { segmented_scan_into(Reduction::sum, x, offsets, integers, 0); }) <
        k_input_bytes / 100);
  CHECK(peak_bytes_of([&] { linear_scan_into(0.5, x, doubles, 0); }) < k_input_bytes / 100);
}

TEST_CASE("finding runs takes under 1% of the keys as scratch", "[large]") {
  const Array keys = zeros(device(), {k_input_bytes}, DType::uint8);
  CHECK(peak_bytes_of([&] { run_length_encode(keys); }) < k_input_bytes / 100);
  CHECK(peak_bytes_of([&] { reduce_by_key(Reduction::var, keys, keys); }) < k_input_bytes / 100);
}

}  // namespace weft::test

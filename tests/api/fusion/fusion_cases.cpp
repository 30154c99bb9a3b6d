// Programs that other libraries' fusers have got wrong.

#include "tests/api/fusion/fusing.hpp"

namespace weft::test {

TEST_CASE_METHOD(Fusing, "programs that differ only in which term they reuse are told apart") {
  const Array a = from_host<int>(stream, {1, 2});
  const Array b = from_host<int>(stream, {10, 20});
  const Array c = from_host<int>(stream, {100, 200});
  const auto product_less = [&](bool takes_u) {
    const Array u = a + b;
    const Array v = a + c;
    return u * v - (takes_u ? u : v);
  };
  const Array less_v = product_less(false);
  CHECK(holds<int>(less_v, {1010, 4242}));
  const Array less_u = product_less(true);
  CHECK(holds<int>(less_u, {1100, 4422}));
}

TEST_CASE_METHOD(Fusing, "one pending value can be both a row and a column") {
  Array r = 2 * from_host<int>(stream, {1, 2, 3});
  const Array table = (r * r).expand_dims(0) + (r * r).expand_dims(1);
  if (GENERATE(true, false)) {
    r.reset();
  }
  CHECK(holds<int>(table, {8, 20, 40, 20, 32, 52, 40, 52, 72}, {3, 3}));
}

TEST_CASE_METHOD(Fusing, "a pending value keeps the part of its operand that is zeroed") {
  const Array x = from_host<int>(stream, {1, 2, 3});
  const Array y = x + 1;
  x[Slice::from(1)].assign(0);
  CHECK(holds<int>(y, {2, 3, 4}));
  CHECK(holds<int>(x, {1, 0, 0}));
}

TEST_CASE_METHOD(Fusing, "1,500 fresh arrays can be summed") {
  Array total = zeros<int>(stream, 2);
  const std::int64_t kernels = kernels_to_finish([&] {
    for (int i = 0; i < 1500; ++i) {
      total = total + from_host<int>(stream, {1, i});
    }
  });
  CHECK(kernels < 150);
  CHECK(holds<int>(total, {1500, 1500 * 1499 / 2}));
}

TEST_CASE_METHOD(Fusing, "150,000 negations can follow each other") {
  Array y = from_host<int>(stream, {1, -2});
  const std::int64_t kernels = kernels_to_finish([&] {
    for (int i = 0; i < 150'000; ++i) {
      y = -y;
    }
  });
  CHECK(kernels < 5000);
  CHECK(holds<int>(y, {1, -2}));
}

TEST_CASE_METHOD(Fusing, "each fused step rounds to its dtype") {
  const Array x = from_host<float>(stream, {2048}).cast(DType::float16);
  const Array y = ((x + 0.5) - 2048).cast<float>();
  CHECK(kernels_pending() == 1);
  CHECK(holds<float>(y, {0}));
}

TEST_CASE_METHOD(Fusing, "a product is not contracted with the difference that follows") {
  const Array x = from_host(stream, tabulate<float>(1000, [](std::int64_t i) {
                              return 1e9 * static_cast<double>(i + 1);
                            }));
  const Array m = x * 0.3;
  const Array y = exp(x * 0.3 - m);
  CHECK(kernels_pending() == 1);
  CHECK(holds(y, std::vector<float>(1000, 1)));
}

}  // namespace weft::test

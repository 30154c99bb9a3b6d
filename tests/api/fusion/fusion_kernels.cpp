// What one kernel can hold.

#include "tests/api/fusion/fusing.hpp"

namespace weft::test {
namespace {

using Arrays = std::vector<Array>;

struct Expected {
  int kernels = 1;
  bool reduces = false;  // which may take a GPU one more
};

/** Runs `calls` on noise of these shapes. It must give the bits that it gives with fusion off, and
 *  need little memory but for its results. */
void check_fuses(const std::vector<Shape>& shapes, Expected expected,
                 const std::function<Arrays(const Arrays&)>& calls) {
  const auto inputs_with = [&](std::uint64_t flags) {
    const Stream stream = stream_with(flags);
    Arrays inputs;
    for (const Shape& shape : shapes) {
      inputs.push_back(noise_on(stream, shape, inputs.size()));
    }
    return inputs;
  };
  const Arrays inputs = inputs_with(WEFT_FUSION_AT_ONCE);
  Arrays results;
  std::int64_t extra_bytes = 0;
  const std::int64_t kernels =
      kernels_of([&] { extra_bytes = peak_bytes_of([&] { results = calls(inputs); }); });
  CHECK(kernels >= expected.kernels);
  CHECK(kernels <= expected.kernels + (on_gpu() && expected.reduces ? 1 : 0));

  const Arrays unfused = calls(inputs_with(WEFT_FUSION_OFF));
  for (std::size_t i = 0; i < results.size(); ++i) {
    CHECK(same(results[i], unfused[i]));
    extra_bytes -= static_cast<std::int64_t>(results[i].nbytes());
  }
  // Each program's temporaries would have at least 2 MiB.
  CHECK(extra_bytes < k_mebibyte);
}

const ReduceOptions& keeping_dims() {
  static const ReduceOptions options = ReduceOptions().keep_dims();
  return options;
}

Shape rows_of(std::int64_t length) {
  return {(1 << 19) / length + 1, length};
}

}  // namespace

TEST_CASE("one kernel holds several results, in place or not") {
  const bool is_in_place = GENERATE(false, true);
  check_fuses(std::vector(4, Shape(1 << 19)), {}, [&](const Arrays& x) {
    const Array& gradient = x[3];
    const Array mean = 0.9 * x[1] + 0.1 * gradient;
    const Array spread = 0.99 * abs(x[2]) + 0.01 * gradient * gradient;
    const Array weights = x[0] - 0.001 * mean / (sqrt(spread) + 1e-8);
    if (!is_in_place) {
      return Arrays{weights, mean, spread};
    }
    x[0].assign(weights);
    x[1].assign(mean);
    x[2].assign(spread);
    return Arrays{x[0], x[1], x[2]};
  });
}

TEST_CASE("one kernel holds several reductions over the same axes") {
  const Axes axes = GENERATE(Axes(), Axes(0), Axes(1));
  check_fuses({{2048, 256}, {2048, 256}}, {.reduces = true}, [&](const Arrays& x) {
    const Array product = x[0] * x[1];
    return Arrays{sum(product, axes), max(product, axes), mean(abs(product), axes)};
  });
}

TEST_CASE("one kernel holds a softmax") {
  const std::int64_t length = GENERATE(10, 100, 4096);
  CAPTURE(length);
  check_fuses({rows_of(length)}, {}, [](const Arrays& x) {
    const Array powers = exp(x[0] - max(x[0], 1, keeping_dims()));
    return Arrays{powers / sum(powers, 1, keeping_dims())};
  });
}

TEST_CASE("one kernel holds a layer norm") {
  check_fuses({rows_of(768), 768, 768}, {}, [](const Arrays& x) {
    const Array centred = x[0] - mean(x[0], 1, keeping_dims());
    const Array variance = mean(centred * centred, 1, keeping_dims());
    return Arrays{centred / sqrt(variance + 1e-5) * x[1] + x[2]};
  });
}

TEST_CASE("one kernel holds a short reduction inside another") {
  check_fuses({{8192, 1, 8}, {64, 8}}, {.reduces = true},
              [](const Arrays& x) { return Arrays{argmin(sum(square(x[0] - x[1]), 2), 1)}; });
}

TEST_CASE("one kernel holds broadcast operands") {
  check_fuses({{1024, 512}, 512, {1024, 1}}, {},
              [](const Arrays& x) { return Arrays{x[0] * x[1] + x[2]}; });
}

TEST_CASE("costly work on a broadcast operand is done once, in a kernel of its own") {
  check_fuses({{8192, 512}, 512}, {.kernels = 2}, [](const Arrays& x) {
    return Arrays{x[0] * pow(exp(sin(x[1])), tanh(erf(x[1]))) + 1};
  });
}

TEST_CASE("one kernel holds shifted views of an array") {
  check_fuses({{770, 770}}, {}, [](const Arrays& x) {
    const Slice inner(1, -1);
    const Slice before = Slice::until(-2);
    const Slice after = Slice::from(2);
    const Array& u = x[0];
    return Arrays{0.25 * (u(before, inner) + u(after, inner) + u(inner, before) + u(inner, after))};
  });
}

TEST_CASE("one kernel holds single calls, formulas and fused lambdas") {
  const Expr formula("a*b + 1", {"a", "b"});
  const auto lambda = fuse([](const auto& a, const auto& b) { return a * a - b; });
  check_fuses({1 << 19, 1 << 19}, {},
              [&](const Arrays& x) { return Arrays{lambda(formula(-x[0], x[1]), x[1]) * 2}; });
}

}  // namespace weft::test

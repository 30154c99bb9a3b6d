// The programs that have targets, as in weftbench/programs/table.py.
#include <numbers>

#include "tests/bench/programs/programs.hpp"

namespace weft::bench {
namespace {

Array normal_cdf(const Array& x) {
  return 0.5 * (1 + erf(x * (1 / std::numbers::sqrt2)));
}

Results black_scholes(const Array& price, const Array& strike, const Array& years) {
  constexpr double k_rate = 0.02;
  constexpr double k_volatility = 0.3;
  constexpr double k_drift = k_rate + (k_volatility * k_volatility / 2);
  const Array spread = k_volatility * sqrt(years);
  const Array d1 = (log(price / strike) + k_drift * years) / spread;
  const Array d2 = d1 - spread;
  const Array discounted = strike * exp(-k_rate * years);
  const Array call = price * normal_cdf(d1) - discounted * normal_cdf(d2);
  return {call, call - price + discounted};
}

constexpr double k_beta1 = 0.9;
constexpr double k_beta2 = 0.999;

Array adam_change(const Array& m, const Array& v) {
  constexpr double k_learning_rate = 0.01;
  return k_learning_rate * (m / (1 - k_beta1)) / (sqrt(v / (1 - k_beta2)) + 1e-8);
}

Results adam(const Array& weights, const Array& gradient, const Array& m, const Array& v) {
  const Array new_m = k_beta1 * m + (1 - k_beta1) * gradient;
  const Array new_v = k_beta2 * v + (1 - k_beta2) * gradient * gradient;
  return {weights - adam_change(new_m, new_v), new_m, new_v};
}

Results adam_in_place(const Array& weights, const Array& gradient, const Array& m, const Array& v) {
  m *= k_beta1;
  m += (1 - k_beta1) * gradient;
  v *= k_beta2;
  v += (1 - k_beta2) * gradient * gradient;
  weights -= adam_change(m, v);
  return {weights, m, v};
}

Results softmax(const Array& x) {
  const Array powers = exp(x - max(x, -1, k_keep_dims));
  return {powers / sum(powers, -1, k_keep_dims)};
}

Results layer_norm(const Array& x, const Array& gain, const Array& bias) {
  const Array centred = x - mean(x, -1, k_keep_dims);
  const Array variance = mean(centred * centred, -1, k_keep_dims);
  return {centred / sqrt(variance + 1e-5) * gain + bias};
}

Results standardise(const Array& x) {
  return {(x - mean(x, 0)) / sqrt(var(x, 0))};
}

Results jacobi(const Array& u) {
  const Slice before = Slice::until(-2);
  const Slice inner(1, -1);
  const Slice after = Slice::from(2);
  return {0.25 * (u(before, inner) + u(after, inner) + u(inner, before) + u(inner, after))};
}

Results conditional_sum(const Array& price, const Array& discount, const Array& quantity) {
  const Array is_chosen = (discount >= 0.25) & (discount <= 0.75) & (quantity < 0.5);
  return {sum(where(is_chosen, price * discount, 0.0))};
}

Results mandelbrot(const Array& c_real, const Array& c_imaginary) {
  Array x = c_real;
  Array y = c_imaginary;
  for (int count = 0; count < 16; ++count) {
    const Array next_x = x * x - y * y + c_real;
    y = 2 * x * y + c_imaginary;
    x = next_x;
  }
  return {x * x + y * y};
}

Results nearest_centre(const Array& points, const Array& centres) {
  return {argmin(sum(square(points.expand_dims(1) - centres), -1), 1)};
}

Results forces(const Array& x, const Array& y, const Array& z, const Array& mass) {
  const Array dx = x - x.expand_dims(1);
  const Array dy = y - y.expand_dims(1);
  const Array dz = z - z.expand_dims(1);
  const Array squared = dx * dx + dy * dy + dz * dz + 0.01;
  const Array pull = mass / (squared * sqrt(squared));
  return {sum(dx * pull, 1), sum(dy * pull, 1), sum(dz * pull, 1)};
}

}  // namespace

Programs programs_with_targets() {
  return {
      {"black_scholes", as_program(black_scholes)},
      {"adam", as_program(adam)},
      {"adam_in_place", as_program(adam_in_place)},
      {"softmax", as_program(softmax)},
      {"layer_norm", as_program(layer_norm)},
      {"standardise", as_program(standardise)},
      {"jacobi", as_program(jacobi)},
      {"conditional_sum", as_program(conditional_sum)},
      {"mandelbrot", as_program(mandelbrot)},
      {"nearest_centre", as_program(nearest_centre)},
      {"forces", as_program(forces)},
  };
}

}  // namespace weft::bench

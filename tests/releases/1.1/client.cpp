// A program written for what the C++ wrapper of Weft 1.1 adds. It is built on today's headers, and
// is never edited. It holds the names, the order of the parameters and their defaults.
#include <cmath>
#include <complex>
#include <cstdint>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>
#include <weft/weft.hpp>
// The type for kernels, which host code can use too.
#include <weft/complex.hpp>

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

namespace {

using namespace std::complex_literals;
using weft::Array;
using weft::DType;
using weft::Triangle;
using Numbers = std::vector<std::complex<double>>;

void expect(bool holds, const char* what) {
  if (!holds) {
    throw std::runtime_error(std::string("no longer true: ") + what);
  }
}

Numbers elements_of(const Array& x) {
  if (x.dtype() == DType::complex128) {
    return x.to_vector<std::complex<double>>();
  }
  const std::vector<double> reals = x.to_vector<double>();
  return {reals.begin(), reals.end()};
}

// The last bits may differ.
void expect(const Array& x, const Numbers& wanted, const char* what) {
  const Numbers found = elements_of(x);
  expect(found.size() == wanted.size(), what);
  for (std::size_t i = 0; i < found.size(); ++i) {
    expect(std::abs(found[i] - wanted[i]) < 1e-9, what);
  }
}

void expect(const Array& x, const Array& other, const char* what) {
  expect(x.shape() == other.shape(), what);
  expect(x, elements_of(other), what);
}

Array blank_like(const Array& x) {
  return weft::full_like(x, 77);
}

// Holds `function` to the elements, and its `_into` form, for which the arguments are all it needs.
#define EXPECT_BOTH(function, arguments, ...)     \
  {                                               \
    const Array made = function arguments;        \
    expect(made, Numbers __VA_ARGS__, #function); \
    const Array into = blank_like(made);          \
    function##_into(UNBRACKETED arguments, into); \
    expect(into, made, #function "_into");        \
  }
#define UNBRACKETED(...) __VA_ARGS__

void use_names() {
  EXPECT(weft::dtype_of<std::complex<float>>() == DType::complex64);
  EXPECT(weft::op_from_name("angle") == weft::Op::angle && weft::arity(weft::Op::complex) == 2);
  EXPECT(weft::archive_formats()[0] == weft::archive_format_from_name("npz"));
  EXPECT(weft::fft_kinds()[1] == weft::fft_kind_from_name("ifft"));
  EXPECT(weft::fft_norms()[1] == weft::fft_norm_from_name("ortho"));
  EXPECT(weft::pad_modes()[1] == weft::pad_mode_from_name("edge"));
  EXPECT(weft::convolve_modes()[1] == weft::convolve_mode_from_name("same"));
  EXPECT(weft::convolve_edges()[3] == weft::convolve_edge_from_name("mirror"));
  EXPECT(weft::name(weft::PadMode::linear_ramp) == std::string("linear_ramp"));
  EXPECT(weft::to_c(weft::FFTKind::hfft) == WEFT_FFT_KIND_HFFT);
  EXPECT(weft::libraries()[7] == weft::Library::cusolver);
  EXPECT(weft::error_codes()[9] == weft::ErrorCode::singular);
}

void use_kernel_complex() {
  weft::complex128 z(3, 4);
  EXPECT(z.real == 3 && z.imag == 4 && z.norm() == 25 && z * z.conj() == weft::complex128(25));
  z *= weft::complex128(0, 1);
  z += 1;
  EXPECT(z / weft::complex128(0, 2) == weft::complex128(1.5, 1.5) && -z != z);
}

void use_fusion_scope() {
  const weft::Device cpu = weft::Device::cpu();
  const Array x = weft::from_host<double>(cpu, {1, 2});
  const double* const shared = x.data<double>();
  weft::FusionScope scope(cpu);
  x.assign(x * x + 1);
  scope.end();
  EXPECT(shared[1] == 5);
  {
    const weft::FusionScope ended_by_its_destructor(cpu);
    x.assign(x + x);
  }
  EXPECT(shared[1] == 10);
}

class Client {
 public:
  void use_pressure() const {
    const std::vector<float> zeros(1'000'000);
    Array cache = weft::from_host(device_, zeros);
    const auto hook = weft::PressureHook::create([&] { cache.reset(); });
    const std::uint64_t limit = device_.pool_limit();
    device_.set_pool_limit(device_.pool_stats().in_use);
    EXPECT(weft::from_host(device_, zeros).has_value() && !cache.has_value());
    device_.set_pool_limit(limit);
  }

  // How many kernels the calls take is no promise.
  void use_flush() const {
    const weft::Stream stream = y_.stream();
    const std::uint64_t flags = stream.fusion_flags();
    stream.set_fusion_flags(WEFT_FUSION_AT_ONCE);
    const std::uint64_t before = device_.kernel_count();
    const Array squares = weft::square(y_);
    stream.flush();
    EXPECT(device_.kernel_count() > before && stream.fusion_flags() == WEFT_FUSION_AT_ONCE);
    EXPECT(squares, {1, 4, 16});
    stream.set_fusion_flags(flags);
  }

  void use_complex() const {
    const Array z = weft::from_host<std::complex<double>>(device_, {{3, 4}, {-9, 0}});
    EXPECT(z * 1i, {-4.0 + 3i, -9i});
    EXPECT(z.parts(), {3, 4, -9, 0});
    EXPECT_BOTH(weft::make_complex, (z.imag(), z.real()), {4.0 + 3i, -9i});
    EXPECT_BOTH(weft::angle, (z), {std::atan2(4, 3), std::atan2(0, -9)});
    z.imag().assign(1);
    EXPECT(z[0].item<std::complex<double>>() == 3.0 + 1i);
  }

  void use_subscripts() const {
    const Array level = vector({3, -1, 4, -1, 5});
    const Array picks = weft::from_host<std::int64_t>(device_, {0, 0, 4});
    EXPECT(level[level > 3], {4, 5});
    level[level < 0] = 0;
    level[picks] += 10;
    EXPECT(level, {13, 0, 4, 0, 15});
    const auto named = level[picks];
    named.assign(0);
    EXPECT(level[picks], {13, 13, 15});
    weft::scatter_into(weft::Scatter::set, vector({7, 8}), {picks[weft::Slice(1, 3)]}, level, 0,
                       weft::ScatterOptions().unique());
    EXPECT(level, {7, 0, 4, 0, 8});
  }

  void use_unique() const {
    const double nan = std::numeric_limits<double>::quiet_NaN();
    const Array x = vector({nan, 0, nan, 0});
    EXPECT(weft::unique_all(x).counts, {2, 2});
    EXPECT(weft::unique_all(x, false).counts, {2, 1, 1});
  }

  void use_fft() const {
    if (!has_fft()) {
      return;
    }
    const Array x = vector({1, 2, 4, 0});
    const Array half = weft::rfft(x);
    EXPECT_BOTH(weft::fft, (a_), {3, -1, 8, 0});
    EXPECT_BOTH(weft::ifft, (a_), {1.5, -0.5, 4, 0});
    EXPECT_BOTH(weft::rfft, (x), {7, -3.0 - 2i, 3});
    EXPECT_BOTH(weft::irfft, (half), {1, 2, 4, 0});
    EXPECT_BOTH(weft::hfft, (half), {4, 0, 16, 8});
    EXPECT_BOTH(weft::ihfft, (x), {1.75, -0.75 + 0.5i, 0.75});
    EXPECT_BOTH(weft::fourier, (weft::FFTKind::fft, a_), {3, -1, 8, 0});
    EXPECT(weft::fft(a_, weft::Axes::all()), {11, -1, -5, -1});
    EXPECT(weft::rfft(y_, -1, weft::FFTOptions().lengths(4).norm(weft::FFTNorm::ortho)),
           {3.5, -1.5 - 1i, 1.5});
  }

  void use_frequencies() const {
    EXPECT(weft::fftfreq(device_, 4), {0, 0.25, -0.5, -0.25});
    EXPECT(weft::rfftfreq(device_, 4, 0.5), {0, 0.5, 1});
    const Array hertz = blank_like(y_);
    weft::fftfreq_into(3, hertz, 1.0 / 3);
    EXPECT(hertz, {0, 1, -1});
    weft::rfftfreq_into(4, hertz);
    EXPECT(hertz, {0, 0.25, 0.5});
    EXPECT_BOTH(weft::fftshift, (a_), {4, 4, 2, 1});
    EXPECT_BOTH(weft::ifftshift, (y_), {2, 4, 1});
  }

  void use_filters() const {
    using weft::ConvolveMode;
    using weft::ConvolveOptions;
    const Array taps = vector({1, 10});
    EXPECT_BOTH(weft::convolve, (y_, taps), {1, 12, 24, 40});
    EXPECT_BOTH(weft::correlate, (y_, taps), {10, 21, 42, 4});
    EXPECT(weft::convolve(a_, {taps, taps}, ConvolveMode::valid), {164});
    EXPECT(weft::convolve(y_, taps, ConvolveOptions().fill(5).direct()), {51, 12, 24, 45});
    const auto down = ConvolveOptions(ConvolveMode::same).edge(weft::ConvolveEdge::wrap).axes(0);
    EXPECT(weft::convolve(a_, taps, down), {41, 42, 14, 24});

    const weft::Sections decay{{1, 0, 0, 1, -0.5, 0}};
    EXPECT_BOTH(weft::sosfilt, (decay, a_), {1, 2.5, 4, 6});
    const auto [signal, state] = weft::sosfilt_from(0, decay, y_);
    EXPECT(signal, {1, 2.5, 5.25});
    const weft::Filtered next{signal, state};
    weft::sosfilt_from_into(state, decay, y_, next);
    EXPECT(next.signal, {3.625, 3.8125, 5.90625});
    EXPECT(next.state, {2.953125, 0});
  }

  void use_samples() const {
    using weft::PadMode;
    using weft::PadOptions;
    EXPECT_BOTH(weft::pad, (y_, {2, 1}), {0, 0, 1, 2, 4, 0});
    EXPECT(weft::pad(y_, 1, PadMode::reflect), {2, 1, 2, 4, 2});
    EXPECT(weft::pad(y_, 1, PadOptions().values(9)), {9, 1, 2, 4, 9});
    EXPECT(weft::pad(y_, 1, PadOptions(PadMode::reflect).odd()), {0, 1, 2, 4, 6});
    EXPECT(weft::pad(y_, 1, PadOptions(PadMode::mean).stat_lengths(2)), {1.5, 1, 2, 4, 3});

    const Array places = vector({0, 3, 11.5});
    const Array values = vector({1, 4, 16});
    EXPECT_BOTH(weft::interp, (places, y_, values), {1, 10, 16});
    EXPECT(weft::interp(places, y_, values, weft::InterpOptions().left(-1).right(-2)),
           {-1, 10, -2});
    EXPECT(weft::interp(places, y_, values, weft::InterpOptions().period(5).dtype(DType::float64)),
           {8.5, 10, 2.5});
    EXPECT_BOTH(weft::gradient, (a_), {1, 1, 0, 0});
    EXPECT(weft::gradient(values, y_, 0, 2), {2, 4, 8});
  }

  void use_solvers() const {
    const Array b = vector({5, 12});
    EXPECT_BOTH(weft::solve, (a_, b), {1, 2});
    EXPECT_BOTH(weft::solve_triangular, (a_, b, Triangle::upper), {-1, 3});
    EXPECT(weft::solve_triangular(a_, b, Triangle::lower, weft::Diagonal::unit), {5, -8});
    EXPECT_BOTH(weft::inv, (a_), {-1, 0.5, 1, -0.25});
    EXPECT_BOTH(weft::det, (a_), {-4});
    EXPECT_BOTH(weft::cholesky, (matrix({4, 99, 2, 10})), {2, 0, 1, 3});
    EXPECT(weft::cholesky(matrix({4, 2, 99, 10}), Triangle::upper), {2, 1, 0, 3});
    const Array status = weft::zeros<std::int64_t>(device_, {});
    EXPECT(weft::inv(matrix({1, 2, 2, 4}), status).has_value());
    EXPECT(status, {1});

    const auto [solution, rank, singular_values] = weft::lstsq(matrix({4, -3, 6, 8}), b);
    EXPECT(solution, {1.52, 0.36});
    EXPECT(rank, {2});
    EXPECT(singular_values, {10, 5});
    const weft::LeastSquares cut{solution, rank, singular_values};
    weft::lstsq_into(matrix({4, -3, 6, 8}), b, cut, 0.75);
    EXPECT(cut.solution, {0.72, 0.96});
    EXPECT(cut.rank, {1});
    EXPECT(cut.singular_values, {10, 5});
  }

  void use_elimination() const {
    const auto [sign, log_abs] = weft::slogdet(a_);
    const weft::SignAndLog logarithm{blank_like(sign), blank_like(log_abs)};
    weft::slogdet_into(a_, logarithm);
    EXPECT(weft::stack({sign, logarithm.sign}), {-1, -1});
    EXPECT(weft::stack({log_abs, logarithm.log_abs}), {std::log(4), std::log(4)});

    const auto [permutation, lower, upper] = weft::lu(a_);
    EXPECT(permutation, {1, 0});
    EXPECT(weft::matmul(lower, upper), a_[permutation]);
    const weft::LUFactors into{blank_like(permutation), blank_like(lower), blank_like(upper)};
    weft::lu_into(a_, into);
    EXPECT(into.permutation, {1, 0});
    EXPECT(into.lower, {1, 0, 0.25, 1});
    EXPECT(into.upper, {4, 4, 0, 1});
  }

  void use_orthogonal_factors() const {
    const Array column = vector({3, 4}).reshape({2, 1});
    const auto [q, r] = weft::qr(column);
    EXPECT(q, {-0.6, -0.8});
    EXPECT(r, {-5});
    const weft::QRFactors square{blank_like(a_), blank_like(column)};
    weft::qr_into(column, square, weft::Factors::complete);
    EXPECT(square.q, {-0.6, -0.8, -0.8, 0.6});
    EXPECT(square.r, {-5, 0});

    const auto [u, values, vh] = weft::svd(column);
    EXPECT(u * values * vh, column);
    const weft::SVDFactors parts{blank_like(u), blank_like(values), blank_like(vh)};
    weft::svd_into(column, parts);
    EXPECT(parts.u * parts.vh, {0.6, 0.8});
    EXPECT(parts.values, {5});
    EXPECT(weft::svdvals(column), {5});
  }

  void use_eigenvalues() const {
    const Array lower = matrix({9, 99, 12, 16});
    const auto [values, vectors] = weft::eigh(lower);
    EXPECT(values, {0, 25});
    EXPECT(weft::abs(vectors), {0.8, 0.6, 0.6, 0.8});
    EXPECT(weft::eigvalsh(lower), {0, 25});
    const weft::Eigenpairs into{values, vectors};
    weft::eigh_into(a_, into, Triangle::upper);
    EXPECT(into.values, {0, 5});
    EXPECT(weft::square(into.vectors), {0.8, 0.2, 0.2, 0.8});
  }

  void use_matrices() const {
    EXPECT_BOTH(weft::einsum, ("ij,jk->ik", {a_, a_}), {9, 10, 20, 24});
    EXPECT(a_.diagonal(), {1, 4});
    EXPECT(a_.diagonal(1), {2});
    EXPECT(weft::matrix_transpose(a_), {1, 4, 2, 4});
    EXPECT(weft::tril(a_), {1, 0, 4, 4});
    EXPECT(weft::triu(a_, 1), {0, 2, 0, 0});
    EXPECT(weft::trace(a_), {5});
    EXPECT(weft::outer(a_[0], a_[1]), {4, 4, 8, 8});
    EXPECT(weft::vecdot(a_, a_), {5, 32});
    EXPECT(weft::cross(y_, vector({1, 0, 0})), {0, 4, -2});
    EXPECT(weft::tensordot(a_, a_), {37});
    EXPECT(weft::tensordot(a_, a_, {0}, {1}), {9, 20, 10, 24});
    EXPECT(weft::vector_norm(a_), {std::sqrt(37)});
    EXPECT(weft::matrix_norm(a_), {std::sqrt(37)});
    EXPECT(weft::matrix_norm(a_, weft::MatrixNorm::one), {6});
    EXPECT(weft::matrix_power(a_, 2), {9, 10, 20, 24});
    EXPECT(weft::matrix_rank(a_), {2});
    EXPECT(weft::pinv(a_), {-1, 0.5, 1, -0.25});
  }

  void use_archives() const {
    weft::save_archive({{"y", y_}}, "y.safetensors", weft::ArchiveFormat::safetensors);
    const auto archive = weft::Archive::open("y.safetensors");
    const weft::ArchiveMember member = archive.members().at(0);
    EXPECT(member.name == "y" && member.dtype == DType::float64 && member.stored_type == "F64");
    EXPECT(member.shape == y_.shape());
    EXPECT(archive.load(device_), y_);

    weft::save_archive({{"a", a_}, {"y", y_}}, "both.npz", weft::ArchiveFormat::compressed_npz);
    std::string unit = "unset";
    const auto options = weft::LoadOptions().times_as_int64(&unit);
    EXPECT(weft::Archive::open("both.npz").load(device_, "a", options), a_);
    EXPECT(unit.empty());
    [[maybe_unused]] const auto only_compiled = weft::LoadOptions().field("price");
  }

 private:
  [[nodiscard]] Array vector(const std::vector<double>& elements) const {
    return weft::from_host(device_, elements);
  }

  [[nodiscard]] Array matrix(const std::vector<double>& elements) const {
    return vector(elements).reshape({2, 2});
  }

  [[nodiscard]] bool has_fft() const {
    const bool is_cpu = device_.kind() == weft::DeviceKind::cpu;
    try {
      return !weft::describe(is_cpu ? weft::Library::fftw : weft::Library::cufft).empty();
    } catch (const weft::Error& error) {
      EXPECT(error.code() == weft::ErrorCode::unsupported);
      return false;
    }
  }

  weft::Device device_ = weft::Device::open();
  Array y_ = vector({1, 2, 4});
  Array a_ = matrix({1, 2, 4, 4});
};

}  // namespace

int main() {
  try {
    use_names();
    use_kernel_complex();
    use_fusion_scope();
    const Client client;
    client.use_pressure();
    client.use_flush();
    client.use_complex();
    client.use_subscripts();
    client.use_unique();
    client.use_fft();
    client.use_frequencies();
    client.use_filters();
    client.use_samples();
    client.use_solvers();
    client.use_elimination();
    client.use_orthogonal_factors();
    client.use_eigenvalues();
    client.use_matrices();
    client.use_archives();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}

/** @file
 *  Solving linear systems, and factoring matrices, as in `numpy.linalg`. linalg.h has the rules for
 *  batches, dtypes and singular members.
 *
 *  A function that takes a `status` fills it, and gives NaN for a member that is at fault. With an
 *  empty handle such a member is an error. Where an `_into` function takes several destinations,
 *  any but not all may be empty handles.
 */
#pragma once

#include <weft/linalg.h>

#include <cstdint>
#include <weft/array.hpp>

namespace weft {

/** One half of a matrix, with its diagonal. */
enum class Triangle : std::uint8_t { lower, upper };

/** Whether a triangular matrix has a diagonal of its own, or ones that are not read. */
enum class Diagonal : std::uint8_t { stored = 0, unit = WEFT_SOLVE_UNIT_DIAGONAL };

/** Whether orthogonal factors have only as many vectors as the shorter side, or are square. */
enum class Factors : std::uint8_t { reduced = 0, complete = WEFT_FACTORS_COMPLETE };

namespace detail {

/** For WeftArray_Solve(). */
constexpr std::uint64_t solve_flags(Triangle triangle, Diagonal diagonal) noexcept {
  const std::uint64_t half = triangle == Triangle::lower ? WEFT_SOLVE_LOWER : WEFT_SOLVE_UPPER;
  return half | static_cast<std::uint64_t>(diagonal);
}

/** For WeftArray_Cholesky() and WeftArray_Eigh(). */
constexpr std::uint64_t hermitian_flags(Triangle triangle) noexcept {
  return triangle == Triangle::upper ? std::uint64_t{WEFT_HERMITIAN_UPPER} : 0;
}

/** Stands for an out-parameter, whose handle an array gets at the end of the statement. */
class Out {
 public:
  explicit Out(Array& array) noexcept : array_(array) {}
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  ~Out() { array_ = Array::adopt(handle_); }

  operator WeftArray**() noexcept { return &handle_; }

 private:
  Array& array_;
  WeftArray* handle_ = nullptr;
};

}  // namespace detail

/** The `x` for which `a @ x` is `b`. A 1-d `b` is one vector. */
inline Array solve(const Array& a, const Array& b, const Array& status = {}) {
  return Array::from_call(WeftArray_Solve, a.get(), b.get(), std::uint64_t{0}, status.get());
}

/** solve() into an array that exists, which may be `b`. */
inline void solve_into(const Array& a, const Array& b, const Array& into,
                       const Array& status = {}) {
  check(WeftArray_SolveInto(a.get(), b.get(), 0, status.get(), into.get()));
}

/** solve() for one triangle of `a`. The rest is not read. */
inline Array solve_triangular(const Array& a, const Array& b, Triangle triangle,
                              Diagonal diagonal = Diagonal::stored, const Array& status = {}) {
  return Array::from_call(WeftArray_Solve, a.get(), b.get(),
                          detail::solve_flags(triangle, diagonal), status.get());
}

/** solve_triangular() into an array that exists. */
inline void solve_triangular_into(const Array& a, const Array& b, Triangle triangle,
                                  const Array& into, Diagonal diagonal = Diagonal::stored,
                                  const Array& status = {}) {
  check(WeftArray_SolveInto(a.get(), b.get(), detail::solve_flags(triangle, diagonal), status.get(),
                            into.get()));
}

/** The inverse of each matrix. */
inline Array inv(const Array& a, const Array& status = {}) {
  return Array::from_call(WeftArray_Inverse, a.get(), status.get());
}

/** inv() into an array that exists, which may be `a`. */
inline void inv_into(const Array& a, const Array& into, const Array& status = {}) {
  check(WeftArray_InverseInto(a.get(), status.get(), into.get()));
}

/** The determinant of each matrix. */
inline Array det(const Array& a) {
  Array result;
  check(WeftArray_Determinant(a.get(), detail::Out(result), nullptr, nullptr));
  return result;
}

/** det() into an array that exists. */
inline void det_into(const Array& a, const Array& into) {
  check(WeftArray_DeterminantInto(a.get(), into.get(), nullptr, nullptr));
}

/** What slogdet() finds. */
struct SignAndLog {
  Array sign;    /**< 1, -1 or 0, or a complex number of magnitude 1. */
  Array log_abs; /**< The natural logarithm of the magnitude. */
};

/** The determinant of each matrix, in a form that never overflows. */
inline SignAndLog slogdet(const Array& a) {
  SignAndLog result;
  check(WeftArray_Determinant(a.get(), nullptr, detail::Out(result.sign),
                              detail::Out(result.log_abs)));
  return result;
}

/** slogdet() into arrays that exist. */
inline void slogdet_into(const Array& a, const SignAndLog& into) {
  check(WeftArray_DeterminantInto(a.get(), nullptr, into.sign.get(), into.log_abs.get()));
}

/** What lu() finds. */
struct LUFactors {
  Array permutation; /**< The rows of `a`, in the order that `lower @ upper` has them. */
  Array lower;       /**< With a unit diagonal. */
  Array upper;       /**< Triangular. */
};

/** LU with partial pivoting. */
inline LUFactors lu(const Array& a) {
  LUFactors result;
  check(WeftArray_LU(a.get(), detail::Out(result.permutation), detail::Out(result.lower),
                     detail::Out(result.upper)));
  return result;
}

/** lu() into arrays that exist. */
inline void lu_into(const Array& a, const LUFactors& into) {
  check(WeftArray_LUInto(a.get(), into.permutation.get(), into.lower.get(), into.upper.get()));
}

/** The Cholesky factor of each Hermitian positive definite matrix, from the same triangle of it. */
inline Array cholesky(const Array& a, Triangle triangle = Triangle::lower,
                      const Array& status = {}) {
  return Array::from_call(WeftArray_Cholesky, a.get(), detail::hermitian_flags(triangle),
                          status.get());
}

/** cholesky() into an array that exists, which may be `a`. */
inline void cholesky_into(const Array& a, const Array& into, Triangle triangle = Triangle::lower,
                          const Array& status = {}) {
  check(
      WeftArray_CholeskyInto(a.get(), detail::hermitian_flags(triangle), status.get(), into.get()));
}

/** What eigh() finds. */
struct Eigenpairs {
  Array values;  /**< In ascending order. */
  Array vectors; /**< As columns. */
};

/** The eigenvalues and eigenvectors of Hermitian matrices, from one triangle of each. */
inline Eigenpairs eigh(const Array& a, Triangle triangle = Triangle::lower) {
  Eigenpairs result;
  check(WeftArray_Eigh(a.get(), detail::hermitian_flags(triangle), detail::Out(result.values),
                       detail::Out(result.vectors)));
  return result;
}

/** eigh() into arrays that exist. */
inline void eigh_into(const Array& a, const Eigenpairs& into, Triangle triangle = Triangle::lower) {
  check(WeftArray_EighInto(a.get(), detail::hermitian_flags(triangle), into.values.get(),
                           into.vectors.get()));
}

/** The values of eigh() alone. */
inline Array eigvalsh(const Array& a, Triangle triangle = Triangle::lower) {
  Array values;
  check(WeftArray_Eigh(a.get(), detail::hermitian_flags(triangle), detail::Out(values), nullptr));
  return values;
}

/** What qr() finds. */
struct QRFactors {
  Array q; /**< With orthonormal columns. */
  Array r; /**< Upper triangular. */
};

/** Each matrix as `q @ r`. */
inline QRFactors qr(const Array& a, Factors factors = Factors::reduced) {
  QRFactors result;
  check(WeftArray_QR(a.get(), static_cast<std::uint64_t>(factors), detail::Out(result.q),
                     detail::Out(result.r)));
  return result;
}

/** qr() into arrays that exist. */
inline void qr_into(const Array& a, const QRFactors& into, Factors factors = Factors::reduced) {
  check(WeftArray_QRInto(a.get(), static_cast<std::uint64_t>(factors), into.q.get(), into.r.get()));
}

/** What svd() finds. */
struct SVDFactors {
  Array u;      /**< The left vectors, as columns. */
  Array values; /**< In descending order. */
  Array vh;     /**< The conjugates of the right vectors, as rows. */
};

/** Each matrix as `u @ diag(values) @ vh`. Unlike NumPy's, the factors are reduced by default. */
inline SVDFactors svd(const Array& a, Factors factors = Factors::reduced) {
  SVDFactors result;
  check(WeftArray_SVD(a.get(), static_cast<std::uint64_t>(factors), detail::Out(result.u),
                      detail::Out(result.values), detail::Out(result.vh)));
  return result;
}

/** svd() into arrays that exist. */
inline void svd_into(const Array& a, const SVDFactors& into, Factors factors = Factors::reduced) {
  check(WeftArray_SVDInto(a.get(), static_cast<std::uint64_t>(factors), into.u.get(),
                          into.values.get(), into.vh.get()));
}

/** The values of svd() alone. */
inline Array svdvals(const Array& a) {
  Array values;
  check(WeftArray_SVD(a.get(), 0, nullptr, detail::Out(values), nullptr));
  return values;
}

/** What lstsq() finds. */
struct LeastSquares {
  Array solution;        /**< The shortest of those that come nearest. */
  Array rank;            /**< How many singular values were above the cutoff. */
  Array singular_values; /**< Of `a`. */
};

/** Brings `a @ solution` nearest to `b`. Singular values of up to `cutoff` times the largest count
 *  as 0; the default is that of WeftArray_LeastSquares(). */
inline LeastSquares lstsq(const Array& a, const Array& b, double cutoff = -1) {
  LeastSquares result;
  check(WeftArray_LeastSquares(a.get(), b.get(), cutoff, detail::Out(result.solution),
                               detail::Out(result.rank), detail::Out(result.singular_values)));
  return result;
}

/** lstsq() into arrays that exist. */
inline void lstsq_into(const Array& a, const Array& b, const LeastSquares& into,
                       double cutoff = -1) {
  check(WeftArray_LeastSquaresInto(a.get(), b.get(), cutoff, into.solution.get(), into.rank.get(),
                                   into.singular_values.get()));
}

}  // namespace weft

// Kernels written for what the headers of Weft 1.1 add. Today's library compiles them, and
// client.py runs them on a GPU. Never edited.
#include <weft/complex.hpp>
#include <weft/kernel.cuh>

// Code built by nvcc is launched with these layouts.
static_assert(sizeof(weft::complex64) == 8 && alignof(weft::complex64) == 8);
static_assert(sizeof(weft::complex128) == 16 && alignof(weft::complex128) == 16);

__global__ void turn(weft::View<weft::complex128, 1> z, weft::complex128 by) {
  for (const auto i : weft::grid_stride(z.size())) {
    z(i) = (z(i) * by) + weft::Complex<double>(by.norm(), by.imag);
  }
}

__global__ void divide(weft::GlobalPtr<weft::complex64> z, weft::complex64 by) {
  if (weft::thread_index() == 0 && by != weft::complex64(0)) {
    z[0] /= by;
    z[1] -= -by.conj();
  }
}

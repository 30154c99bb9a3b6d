// The little of cuBLAS that is used, declared here so that building needs no header for it.
#pragma once

#include <cuda.h>
#include <library_types.h>

#include <cstddef>

#include "kernels/support/shared_library.hpp"

namespace weft::impl::cuda {

struct Cublas {
  using Handle = struct CublasContext*;
  using Status = int;

  static constexpr int k_as_stored = 0;
  static constexpr int k_transposed = 1;
  static constexpr int k_compute_float32 = 68;
  static constexpr int k_compute_float64 = 70;
  static constexpr int k_default_algorithm = -1;
  // The default mode, which has no TF32, without partial sums in the output's precision.
  static constexpr int k_full_precision_mode = 16;

  Cublas();

  // Throws the error that `status` stands for.
  void check(Status status, const char* function) const;

  SharedLibrary library;
  Status (*get_property)(libraryPropertyType, int* value) = nullptr;
  const char* (*status_name)(Status) = nullptr;
  Status (*create)(Handle*) = nullptr;
  Status (*set_math_mode)(Handle, int mode) = nullptr;
  Status (*set_stream)(Handle, CUstream) = nullptr;
  Status (*set_workspace)(Handle, void* data, size_t nbytes) = nullptr;
  Status (*gemm)(Handle, int a_form, int b_form, int m, int n, int k, const void* alpha,
                 const void* a, cudaDataType, int lda, long long a_stride, const void* b,
                 cudaDataType, int ldb, long long b_stride, const void* beta, void* c, cudaDataType,
                 int ldc, long long c_stride, int count, int compute_type, int algorithm) = nullptr;
};

// Throws UNSUPPORTED if it cannot be opened.
const Cublas& cublas();

}  // namespace weft::impl::cuda

// The little of NCCL that is used, declared here so that building needs no header for it.
#pragma once

#include <cuda.h>

#include "kernels/common/communicator.hpp"
#include "kernels/support/shared_library.hpp"

namespace weft::impl::cuda {

struct Nccl {
  using Handle = struct NcclComm*;
  using Result = int;

  static constexpr Result k_success = 0;
  static constexpr Result k_in_progress = 7;
  static constexpr int k_bytes = 1;  // the data type uint8

  // ncclConfig_t as of version 2.14. Later versions give their further fields the defaults.
  struct Config {
    size_t size = sizeof(Config);
    unsigned magic = 0xcafebeef;
    unsigned version = 21400;
    int blocking = 1;
    int next_field = INT32_MIN;  // in the place of padding, which NCCL copies; it means "not set"
  };

  Nccl();

  // The meaning of a result, and NCCL's last warning, which has the cause.
  [[nodiscard]] std::string explain(Result result) const;
  // Throws the error that `result` stands for.
  void check(Result result) const;

  SharedLibrary library;
  Result (*get_version)(int*) = nullptr;
  const char* (*error_string)(Result) = nullptr;
  const char* (*last_error)(Handle) = nullptr;
  Result (*get_unique_id)(MeetingPoint*) = nullptr;
  Result (*init_rank)(Handle*, int size, MeetingPoint, int rank, Config*) = nullptr;
  Result (*get_state)(Handle, Result* state) = nullptr;
  Result (*destroy)(Handle) = nullptr;
  Result (*abort)(Handle) = nullptr;
  Result (*group_start)() = nullptr;
  Result (*group_end)() = nullptr;
  Result (*send)(const void*, size_t count, int type, int peer, Handle, CUstream) = nullptr;
  Result (*receive)(void*, size_t count, int type, int peer, Handle, CUstream) = nullptr;
  Result (*all_gather)(const void*, void*, size_t count, int type, Handle, CUstream) = nullptr;
  Result (*broadcast)(const void*, void*, size_t count, int type, int root, Handle,
                      CUstream) = nullptr;
  Result (*all_reduce)(const void*, void*, size_t count, int type, int op, Handle,
                       CUstream) = nullptr;
};

// Throws UNSUPPORTED if it cannot be opened.
const Nccl& nccl();

// NCCL's numbers. They have no value for what NCCL lacks, or does by other rules than Weft's.
std::optional<int> nccl_type(DType dtype);
std::optional<int> nccl_op(Fold fold, DType dtype);

}  // namespace weft::impl::cuda

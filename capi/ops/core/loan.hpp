// Lending an array's memory to another library, which works on it on a stream of its own.
#pragma once

#include <cstdint>

#include "capi/runtime/array.hpp"

namespace weft::impl {

struct Loan {
  Array array;
  void* borrower = nullptr;  // the native stream, or null if none is ordered
};

// `consumer_stream` is as for WeftArray_ToDLPack.
Loan lend(const Array& array, int64_t consumer_stream);

// Orders Weft's later work on the memory after the borrower's so far, and lets go of it. It runs
// no deferred callback, since the borrower may hold locks that one of them takes.
void end_loan(const Loan& loan) noexcept;

}  // namespace weft::impl

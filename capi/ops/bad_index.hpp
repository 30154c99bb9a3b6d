#pragma once

#include <exception>

#include "kernels/common/error.hpp"

namespace weft::impl {

// A device may report a bad index as soon as a task has run. This holds the report back, so that
// the rest of the operation is done as it is on a device that reports later.
class HeldBadIndex {
 public:
  template <class Step>
  void run(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_range) {
        throw;
      }
      held_ = std::current_exception();
    }
  }

  void report() const {
    if (held_) {
      std::rethrow_exception(held_);
    }
  }

 private:
  std::exception_ptr held_;
};

}  // namespace weft::impl

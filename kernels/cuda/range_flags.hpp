// How a kernel reports an index out of range without anyone waiting for it: it stores the address
// of a message in a word of host memory, which the next wait on its stream looks at.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "kernels/cuda/context.hpp"

namespace weft::impl::cuda {

class RangeFlags;

// The word of one stream or one graph. It takes no memory until its address is asked for.
class RangeFlag {
 public:
  explicit RangeFlag(RangeFlags& flags) : flags_(flags) {}

  const char** address();
  [[nodiscard]] bool is_in_use() const { return word_ != nullptr; }
  [[nodiscard]] bool is_raised() const {
    return is_in_use() && std::atomic_ref(*word_.load()).load() != nullptr;
  }

  // Throws OUT_OF_RANGE, once, if a kernel has set the word.
  void report() const;

 private:
  RangeFlags& flags_;
  std::once_flag taken_;
  std::atomic<const char**> word_{nullptr};
};

// One GPU's words. They are never reused, since a kernel may outlive its stream.
class RangeFlags {
 public:
  explicit RangeFlags(const Context& context) : context_(context) {}

  std::shared_ptr<RangeFlag> make() { return std::make_shared<RangeFlag>(*this); }
  // As RangeFlag::report, for any word.
  void report();

 private:
  friend class RangeFlag;
  static constexpr size_t k_page_words = 512;

  const char** take_word();

  const Context& context_;
  std::mutex mutex_;
  std::vector<const char**> pages_;
  size_t taken_ = 0;
};

}  // namespace weft::impl::cuda

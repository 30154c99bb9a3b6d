#pragma once

#include <unistd.h>

#include <cerrno>
#include <utility>

namespace weft::impl {

// An open file descriptor, or a negative number.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  // Returns whether the earlier one closed without an error.
  bool reset(int number = -1) {
    const int earlier = std::exchange(number_, number);
    return earlier < 0 || ::close(earlier) == 0 || errno == EINTR;
  }

 private:
  int number_;
};

}  // namespace weft::impl

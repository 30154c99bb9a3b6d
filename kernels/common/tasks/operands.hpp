#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/common/dtype.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl {

struct Operand {
  // Element (0, ..., 0). An input without data is an int64 whose value is its own offset.
  std::byte* data;
  DType dtype;

  [[nodiscard]] bool is_position() const { return data == nullptr; }
  void advance(int64_t elements) { data += elements * item_size(dtype); }
};

// The arrays of a task that runs a program, numbered role by role: the program's inputs, then the
// auxiliary ones, then the outputs. They must be added in that order, and the task's iteration
// space has strides for each by the same number.
class Operands {
 public:
  Operands() = default;
  Operands(std::initializer_list<Operand> inputs, std::initializer_list<Operand> outputs)
      : all_(inputs), input_count_(all_.size()), first_output_(input_count_) {
    all_.append(outputs);
  }

  // Input n is what the program's nodes of that number read.
  void add_input(Operand input) {
    all_.push_back(input);
    first_output_ = ++input_count_;
  }
  // The task uses these itself, beside the program's values, as a histogram does its weights.
  void add_auxiliary(Operand auxiliary) {
    all_.push_back(auxiliary);
    ++first_output_;
  }
  void add_output(Operand output) { all_.push_back(output); }

  [[nodiscard]] int input_count() const { return input_count_; }
  [[nodiscard]] int output_count() const { return size() - first_output_; }
  [[nodiscard]] int auxiliary_number() const { return input_count_; }
  [[nodiscard]] int output_number(int output = 0) const { return first_output_ + output; }

  [[nodiscard]] std::span<const Operand> inputs() const {
    return {begin(), begin() + input_count_};
  }
  [[nodiscard]] std::span<const Operand> outputs() const {
    return {begin() + first_output_, end()};
  }
  [[nodiscard]] const Operand& auxiliary() const { return all_[auxiliary_number()]; }
  [[nodiscard]] const Operand& output(int output = 0) const { return all_[output_number(output)]; }
  Operand& output(int output = 0) { return all_[output_number(output)]; }

  // All of them, by number.
  [[nodiscard]] int size() const { return all_.size(); }
  [[nodiscard]] const Operand* begin() const { return all_.begin(); }
  [[nodiscard]] const Operand* end() const { return all_.end(); }
  const Operand& operator[](int number) const { return all_[number]; }
  Operand& operator[](int number) { return all_[number]; }

 private:
  SmallVector<Operand, 8> all_;
  int input_count_ = 0;
  int first_output_ = 0;
};

}  // namespace weft::impl

// What every operation does with its operands: choosing the stream, and queuing a task on them.
#pragma once

#include <span>
#include <string_view>

#include "capi/runtime/array.hpp"
#include "capi/runtime/submission.hpp"

namespace weft::impl {

// An operand and its parameter's name, for errors. One that is null or a scalar is passed over.
struct NamedArray {
  const Array* array;
  std::string_view name;
};

using NamedArrays = SmallVector<NamedArray, 8>;

// The stream of `into`, else of the first array. Refuses operands on different devices, and those
// that the stream may not use.
Stream& stream_for(const Array* into, const NamedArrays& inputs);

// False if `into` is null.
bool overlaps_any(const Array* into, const NamedArrays& inputs);

// Queues a task that reads and writes these arrays. Outputs that are null are passed over.
template <class Task>
void submit(Stream& stream, const Task& task, const NamedArrays& inputs,
            std::initializer_list<const Array*> outputs) {
  Submission submission(stream, Submission::Start::with_call);
  for (const auto& [array, name] : inputs) {
    if (array != nullptr && !array->is_scalar()) {
      submission.touches(*array->storage, Access::read);
    }
  }
  for (const Array* output : outputs) {
    if (output != nullptr) {
      submission.touches(*output->storage, Access::write);
    }
  }
  submission.executor().run(&task);
}

}  // namespace weft::impl

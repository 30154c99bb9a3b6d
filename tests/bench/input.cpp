#include "tests/bench/input.hpp"

#include "tests/bench/machine.hpp"
#include "tests/bench/random.hpp"

namespace weft::bench {
namespace {

std::uint64_t next_seed = 1;

}  // namespace

Input::Input(const Extents& shape)
    : array_(empty_array(WEFT_DTYPE_FLOAT32, shape)), seed_(next_seed++), shape_(shape) {
  fill_random(static_cast<float*>(WeftArray_GetData(get())), size(), seed_);
}

double Input::operator[](std::int64_t position) const {
  return random_value(seed_, position);
}

ArrayPtr Input::unshared() const {
  std::vector<float> values(size());
  for (std::int64_t position = 0; position < size(); ++position) {
    values[position] = random_value(seed_, position);
  }
  return make_array(WeftArray_FromHost, stream(), dtype(), shape_.data(),
                    static_cast<std::int32_t>(shape_.size()), values.data(),
                    values.size() * sizeof(float));
}

}  // namespace weft::bench

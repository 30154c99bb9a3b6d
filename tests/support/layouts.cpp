#include "tests/support/layouts.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "tests/support/values.hpp"

namespace weft::test {
namespace {

constexpr unsigned char k_gap_byte = 0x5A;
constexpr std::int64_t k_margin = 64;  // Elements at each end; a multiple of any vector's width.

/** A view as a slice of each axis of a row-major block, transposed at the end if column-major. */
struct Plan {
  std::vector<std::int64_t> block;
  std::vector<std::int64_t> first;
  std::int64_t step = 1;
};

Plan plan_for(Layout layout, const Shape& shape) {
  Plan plan{{shape.begin(), shape.end()}, std::vector<std::int64_t>(shape.size())};
  if (layout == Layout::padded) {
    plan.block.back() += 3;
  } else if (layout == Layout::stepped) {
    plan.step = 2;
    std::ranges::for_each(plan.block, [](std::int64_t& extent) { extent *= 2; });
  } else if (layout == Layout::reversed) {
    plan.step = -1;
    std::ranges::transform(shape, plan.first.begin(), [](std::int64_t n) { return n - 1; });
  } else if (layout == Layout::column_major) {
    std::ranges::reverse(plan.block);
  }
  return plan;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Layout layout) {
  constexpr std::array k_names{"row-major", "offset",   "padded",
                               "stepped",   "reversed", "column-major"};
  return out << k_names.at(static_cast<std::size_t>(layout));
}

LaidOut::LaidOut(Layout layout, const void* values, DType dtype, const Shape& shape) {
  const Plan plan = plan_for(layout, shape);
  const Shape block = plan.block;
  const int rank = shape.count();
  const std::int64_t start = k_margin + (layout == Layout::offset ? 1 : 0);
  const std::int64_t total = start + size_of(block) + k_margin;
  const std::size_t width = item_size(dtype);

  std::vector<unsigned char> bytes(total * width, k_gap_byte);
  is_in_view_.resize(total);
  for (std::int64_t i = 0; i < size_of(shape); ++i) {
    std::int64_t place = start;
    std::int64_t rest = i;
    for (int axis = rank - 1; axis >= 0; --axis) {
      const int block_axis = layout == Layout::column_major ? rank - 1 - axis : axis;
      place += (plan.first[axis] + (rest % shape[axis] * plan.step)) * pitch_of(block, block_axis);
      rest /= shape[axis];
    }
    std::memcpy(&bytes[place * width], static_cast<const char*>(values) + (i * width), width);
    is_in_view_[place] = true;
  }

  whole_ = from_host(device(), bytes.data(), bytes.size(), total, dtype);
  view_ = whole_[{start, -k_margin}].reshape(block);
  if (layout == Layout::column_major) {
    view_ = view_.transpose();
  }
  for (int axis = 0; axis < rank; ++axis) {
    view_ = view_.slice(axis, Slice::every(plan.step)).slice(axis, Slice::until(shape[axis]));
  }
}

Outcome LaidOut::gaps_are_intact() const {
  std::vector<unsigned char> bytes(whole_.nbytes());
  whole_.to_host(bytes.data(), bytes.size());
  const std::size_t width = whole_.item_size();
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] != k_gap_byte && !is_in_view_[i / width]) {
      return {"element " + std::to_string(i / width) +
              " of the storage, outside the view, changed"};
    }
  }
  return {};
}

std::vector<std::int64_t> unravel(std::int64_t index, const Shape& shape) {
  std::vector<std::int64_t> position(shape.size());
  for (int axis = shape.count() - 1; axis >= 0; --axis) {
    position[axis] = index % shape[axis];
    index /= shape[axis];
  }
  return position;
}

std::int64_t ravel(const std::vector<std::int64_t>& position, const Shape& shape) {
  std::int64_t index = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    index = (index * shape[axis]) + position[axis];
  }
  return index;
}

std::int64_t pitch_of(const Shape& shape, int axis) {
  std::int64_t pitch = 1;
  for (int inner = axis + 1; inner < shape.count(); ++inner) {
    pitch *= shape[inner];
  }
  return pitch;
}

Shape with_extent(const Shape& shape, int axis, std::int64_t extent) {
  std::vector<std::int64_t> extents(shape.begin(), shape.end());
  extents.at(axis) = extent;
  return extents;
}

}  // namespace weft::test

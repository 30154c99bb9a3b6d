#include "capi/formats/text/print.hpp"

#include <vector>

#include "capi/ops/core/transfer.hpp"
#include "kernels/support/error.hpp"

namespace weft::impl {
namespace {

// One view of all the shown elements, in their order. A summarised axis becomes two: which end,
// and where in that end. Axes of extent 1 are left out, so k_max_shown_elements bounds the rank.
Array view_of_shown(const Array& array, const Dims& shown) {
  Array view = array;
  view.shape = {};
  view.strides = {};
  const auto add_axis = [&](int64_t extent, int64_t stride) {
    if (extent != 1) {
      view.shape.push_back(extent);
      view.strides.push_back(stride);
    }
  };
  for (int axis = 0; axis < array.rank(); ++axis) {
    const int64_t stride = array.strides[axis];
    if (shown[axis] == array.shape[axis]) {
      add_axis(shown[axis], stride);
    } else {
      const int64_t edge = shown[axis] / 2;
      add_axis(2, (array.shape[axis] - edge) * stride);
      add_axis(edge, stride);
    }
  }
  return view;
}

}  // namespace

std::string print_array(const Array& array, const PrintOptions& options) {
  const Dims shown = shown_shape(array.shape, options);
  if (element_count(shown) > k_max_shown_elements) {
    refuse("the text would show ", element_count(shown), " elements, past the limit of ",
           k_max_shown_elements, "; lower threshold or edge_items, or format a slice");
  }
  const Array view = view_of_shown(array, shown);
  std::vector<std::byte> elements(view.nbytes());
  to_host(view, elements.data());
  return array_text(array.shape, {array.dtype, elements}, options);
}

}  // namespace weft::impl

#include "capi/formats/text/array_text.hpp"

#include <string_view>
#include <utility>

namespace weft::impl {
namespace {

constexpr std::string_view k_ellipsis = "...";

// Arranges elements in brackets, rows and lines.
class Layout {
 public:
  Layout(const Dims& shape, const Elements& shown, const PrintOptions& options)
      : shape_(shape),
        shown_shape_(shown_shape(shape, options)),
        shown_(shown),
        notation_(common_notation(shown, options.precision)),
        // Every line leaves room for all the closing brackets.
        line_width_(options.line_width - shape.size()) {}

  std::string text() && {
    write_axis(0);
    return std::move(text_);
  }

 private:
  void write_axis(int axis) {
    const int64_t count = shown_shape_[axis];
    text_ += '[';
    for (int64_t position = 0; position < count; ++position) {
      if (count < shape_[axis] && position == count / 2) {
        separate(axis, k_ellipsis.size());
        text_ += k_ellipsis;
      }
      const std::string element = is_last(axis) ? notation_(shown_[next_element_++]) : "";
      if (position > 0) {
        separate(axis, element.size());
      }
      if (is_last(axis)) {
        text_ += element;
      } else {
        write_axis(axis + 1);
      }
    }
    text_ += ']';
  }

  // Writes what goes between two items of an axis. On the last axis the next is `width` long.
  void separate(int axis, size_t width) {
    if (!is_last(axis)) {
      start_line(axis, shape_.size() - 1 - axis);
    } else if (std::cmp_greater(text_.size() - line_start_ + 1 + width, line_width_)) {
      text_.erase(text_.find_last_not_of(' ') + 1);
      start_line(axis, 1);
    } else {
      text_ += ' ';
    }
  }

  void start_line(int axis, int line_breaks) {
    text_.append(line_breaks, '\n');
    line_start_ = text_.size();
    text_.append(axis + 1, ' ');
  }

  [[nodiscard]] bool is_last(int axis) const { return axis == shape_.size() - 1; }

  Dims shape_;
  Dims shown_shape_;
  Elements shown_;
  ElementText notation_;
  int64_t line_width_;

  std::string text_;
  size_t line_start_ = 0;
  int64_t next_element_ = 0;
};

}  // namespace

Dims shown_shape(const Dims& shape, const PrintOptions& options) {
  Dims shown = shape;
  if (element_count(shape) > options.threshold) {
    for (int64_t& extent : shown) {
      if (extent - options.edge_items > options.edge_items) {
        extent = 2 * options.edge_items;
      }
    }
  }
  return shown;
}

std::string array_text(const Dims& shape, const Elements& shown, const PrintOptions& options) {
  if (shape.empty()) {
    return scalar_text(shown[0]);
  }
  if (shown.size() == 0) {
    return "[]";
  }
  return Layout(shape, shown, options).text();
}

}  // namespace weft::impl

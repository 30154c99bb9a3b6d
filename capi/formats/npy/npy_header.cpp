#include "capi/formats/npy/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "capi/formats/npy/npy_dtype.hpp"
#include "kernels/support/characters.hpp"
#include "kernels/support/error.hpp"

namespace weft::impl {
namespace {

// A file starts with the magic, two bytes of version, and the little-endian length of a Python
// dictionary: two bytes in format 1, and four later.
constexpr std::string_view k_magic = "\x93NUMPY";
constexpr size_t k_length_offset = k_magic.size() + 2;

template <class... Parts>
[[noreturn]] void malformed(const Parts&... parts) {
  fail(ErrorCode::io, "the header is malformed: ", parts...);
}

[[noreturn]] void cut_short(std::string_view start) {
  fail(ErrorCode::io, "the file is cut short: it ends in its header, after ", start.size(),
       " bytes");
}

void check_magic(std::string_view start) {
  if (start.empty()) {
    fail(ErrorCode::io, "the file is empty, and so not a .npy file");
  }
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) {
    fail(ErrorCode::io, "it is an .npz (zip) archive, not a .npy file; unzip it to get .npy files");
  }
  if (!start.starts_with(k_magic) && !k_magic.starts_with(start)) {
    fail(ErrorCode::io, "it is not a .npy file: it lacks the magic string \\x93NUMPY at its start");
  }
}

size_t dictionary_offset(std::string_view start) {
  const int major = static_cast<unsigned char>(start[k_magic.size()]);
  const int minor = static_cast<unsigned char>(start[k_magic.size() + 1]);
  if (major < 1 || major > 3 || minor != 0) {
    fail(ErrorCode::io, "the format's version is ", major, '.', minor,
         ", and only 1.0, 2.0 and 3.0 are known");
  }
  return k_length_offset + (major == 1 ? 2 : 4);
}

// Reads the few Python literals that a header holds.
class LiteralReader {
 public:
  explicit LiteralReader(std::string_view text) : rest_(text) {}

  bool skip(std::string_view word) {
    skip_spaces();
    if (!rest_.starts_with(word)) {
      return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  void expect(std::string_view word) {
    if (!skip(word)) {
      expected(quoted_text(word));
    }
  }

  void expect_end() {
    skip_spaces();
    if (!rest_.empty()) {
      expected("only padding after the dictionary");
    }
  }

  // After an item of a collection: whether another follows.
  bool has_next_item(std::string_view closer) {
    if (skip(",")) {
      return !skip(closer);
    }
    expect(closer);
    return false;
  }

  std::string_view read_string() {
    skip("u");  // Python 2's mark of Unicode
    const bool is_quoted = rest_.starts_with('\'') || rest_.starts_with('"');
    const size_t end = is_quoted ? rest_.find(rest_.front(), 1) : std::string_view::npos;
    if (end == std::string_view::npos) {
      expected("a string in quotes");
    }
    const std::string_view string = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return string;
  }

  bool read_bool() {
    if (skip("True")) {
      return true;
    }
    if (!skip("False")) {
      expected("True or False for fortran_order");
    }
    return false;
  }

  Dims read_shape() {
    if (!skip("(")) {
      expected("a tuple for the shape");
    }
    Dims shape;
    for (bool more = !skip(")"); more; more = has_next_item(")")) {
      if (shape.size() == k_max_rank) {
        fail(ErrorCode::unsupported, "the shape has more than the limit of ", k_max_rank, " axes");
      }
      shape.push_back(read_extent());
    }
    return shape;
  }

 private:
  int64_t read_extent() {
    skip_spaces();
    int64_t extent = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
    if (error == std::errc::invalid_argument) {
      expected("an integer in the shape");
    }
    if (rest_.starts_with('-')) {
      malformed("the shape has a negative extent");
    }
    if (error != std::errc()) {
      malformed("an extent of the shape is too large, and overflows 64 bits");
    }
    rest_.remove_prefix(end - rest_.data());
    skip("L");  // Python 2's mark of a long integer
    return extent;
  }

  void skip_spaces() {
    while (!rest_.empty() && is_space(rest_.front())) {
      rest_.remove_prefix(1);
    }
  }

  [[noreturn]] void expected(std::string_view wanted) const {
    constexpr size_t k_quoted_bytes = 20;
    malformed("expected ", wanted, ", but found ",
              rest_.empty() ? "its end" : quoted_text(rest_.substr(0, k_quoted_bytes)));
  }

  std::string_view rest_;
};

NpyDType read_descr(LiteralReader& reader) {
  if (reader.skip("[") || reader.skip("(") || reader.skip("{")) {
    fail(ErrorCode::unsupported, "the array has a structured dtype; save each field by itself");
  }
  return parse_npy_dtype(reader.read_string());
}

template <class T>
void set_once(std::optional<T>& field, const T& value, std::string_view key) {
  if (field) {
    malformed("the key ", quoted_text(key), " is given twice");
  }
  field = value;
}

template <class T>
T required(const std::optional<T>& field, std::string_view key) {
  if (!field) {
    malformed("the key ", quoted_text(key), " is missing");
  }
  return *field;
}

NpyHeader parse_dictionary(std::string text) {
  // Only the fields of a structured dtype can be other than ASCII, and messages quote the text.
  std::ranges::replace_if(text, [](unsigned char byte) { return byte > 0x7f; }, '#');
  LiteralReader reader(text);
  std::optional<NpyDType> descr;
  std::optional<bool> fortran_order;
  std::optional<Dims> shape;
  reader.expect("{");
  for (bool more = !reader.skip("}"); more; more = reader.has_next_item("}")) {
    const std::string_view key = reader.read_string();
    reader.expect(":");
    if (key == "descr") {
      set_once(descr, read_descr(reader), key);
    } else if (key == "fortran_order") {
      set_once(fortran_order, reader.read_bool(), key);
    } else if (key == "shape") {
      set_once(shape, reader.read_shape(), key);
    } else {
      malformed("the key ", quoted_text(key), " is unknown");
    }
  }
  reader.expect_end();

  const NpyDType stored = required(descr, "descr");
  return {stored.dtype, stored.byte_swapped, required(fortran_order, "fortran_order"),
          required(shape, "shape")};
}

// Strides must not overflow either, so an empty axis excuses no other.
void check_size(const NpyHeader& header) {
  int64_t bytes = item_size(header.dtype);
  for (const int64_t extent : header.shape) {
    if (__builtin_mul_overflow(bytes, std::max<int64_t>(extent, 1), &bytes)) {
      malformed("the shape ", header.shape, " is too large, and overflows 64 bits");
    }
  }
}

}  // namespace

size_t npy_header_bytes(std::string_view start) {
  check_magic(start);
  if (start.size() < k_npy_prefix_bytes) {
    cut_short(start);
  }
  const size_t offset = dictionary_offset(start);
  size_t length = 0;
  for (size_t at = offset; at-- > k_length_offset;) {
    length = (length << 8U) | static_cast<unsigned char>(start[at]);
  }
  if (offset + length > k_max_npy_header_bytes) {
    fail(ErrorCode::io, "the header has ", offset + length, " bytes, which is past the limit of ",
         k_max_npy_header_bytes);
  }
  if (offset + length < k_npy_prefix_bytes) {
    malformed("its length is given as ", length);
  }
  return offset + length;
}

NpyHeader parse_npy_header(std::string_view start) {
  const size_t end = npy_header_bytes(start);
  if (start.size() < end) {
    cut_short(start);
  }
  const size_t offset = dictionary_offset(start);
  NpyHeader header = parse_dictionary(std::string(start.substr(offset, end - offset)));
  check_size(header);
  return header;
}

std::string write_npy_header(const NpyHeader& header) {
  constexpr size_t k_alignment = 64;
  constexpr size_t k_room_for_extent = 21;
  constexpr size_t k_dictionary_offset = k_length_offset + 2;

  std::string dictionary =
      text_of("{'descr': '", write_npy_dtype({header.dtype, header.byte_swapped}),
              "', 'fortran_order': ", header.fortran_order ? "True" : "False",
              ", 'shape': ", header.shape, ", }");
  if (!header.shape.empty()) {
    // Tools that append to a file count on room for the outermost extent to grow.
    const int64_t outermost = header.fortran_order ? header.shape.back() : header.shape[0];
    dictionary.append(k_room_for_extent - text_of(outermost).size(), ' ');
  }
  dictionary.append(k_alignment - ((k_dictionary_offset + dictionary.size() + 1) % k_alignment),
                    ' ');
  dictionary += '\n';

  // With at most 32 axes, the length always fits format 1's two bytes.
  return text_of(k_magic, '\1', '\0', static_cast<char>(dictionary.size() % 256),
                 static_cast<char>(dictionary.size() / 256), dictionary);
}

}  // namespace weft::impl

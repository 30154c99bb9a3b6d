#include "capi/formats/npy/elements.hpp"

#include <algorithm>
#include <cstring>
#include <future>

#include "capi/ops/core/transfer.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/runtime/submission.hpp"
#include "kernels/common/dtype_dispatch.hpp"

namespace weft::impl {
namespace {

// Two pieces are the most that is held beside the array, on the host and on the device.
constexpr uint64_t k_piece_bytes = uint64_t{8} << 20U;

void swap_bytes(std::span<std::byte> elements, int item_bytes) {
  visit_integer_width(item_bytes, [&]<class Word>(Word word) {
    constexpr int k_unused_bits = 64 - scalar::k_bit_count<Word>;
    for (size_t at = 0; at < elements.size(); at += sizeof(word)) {
      std::memcpy(&word, &elements[at], sizeof(word));
      word = static_cast<Word>(__builtin_bswap64(word) >> k_unused_bits);
      std::memcpy(&elements[at], &word, sizeof(word));
    }
  });
}

void read_in_place(const Array& array, const ReadNext& read) {
  Submission submission(*array.stream, "loading a file");
  submission.touches(*array.storage, Access::write);
  // Long enough for threads to share, and short enough for zlib's 32-bit counts.
  constexpr uint64_t k_read_bytes = uint64_t{256} << 20U;
  for (uint64_t done = 0; done < array.nbytes(); done += k_read_bytes) {
    read({array.data() + done, std::min(k_read_bytes, array.nbytes() - done)});
  }
}

void read_and_upload(const Array& array, const ReadNext& read) {
  const auto fetch = [&](std::vector<std::byte>& bytes, uint64_t count) {
    bytes.resize(count);
    read(bytes);
  };
  Pieces pieces(array);
  Array piece = pieces.next();
  std::vector<std::byte> bytes;
  std::vector<std::byte> next_bytes;
  fetch(bytes, piece.nbytes());
  while (pieces.has_next()) {
    // Reading, inflating and checksums overlap the copy to the device.
    Array next = pieces.next();
    std::future<void> ahead = std::async(fetch, std::ref(next_bytes), next.nbytes());
    from_host(bytes.data(), piece);
    ahead.get();
    std::swap(bytes, next_bytes);
    piece = std::move(next);
  }
  from_host(bytes.data(), piece);
}

}  // namespace

ReadNext read_from(const InputFile& file, uint64_t offset) {
  return [&file, offset](std::span<std::byte> bytes) mutable {
    file.read_at(offset, bytes);
    offset += bytes.size();
  };
}

Array Pieces::next() {
  Array piece = array_;
  int64_t skipped = done_;
  while (piece.nbytes() > k_piece_bytes) {
    const int64_t rows = piece.shape[0];
    const int64_t row_size = piece.size() / rows;
    const int64_t row = skipped / row_size;
    const auto step = static_cast<int64_t>(k_piece_bytes / (piece.nbytes() / rows));
    piece = step == 0 ? index(piece, 0, row) : narrow(piece, 0, row, std::min(step, rows - row));
    skipped %= row_size;
  }
  is_started_ = true;
  done_ += piece.size();
  return piece;
}

std::span<const std::byte> Pieces::next_bytes(std::vector<std::byte>& buffer) {
  const Array piece = next();
  buffer.resize(piece.nbytes());
  to_host(piece, buffer.data());
  return buffer;
}

Array read_elements(Stream& stream, DType dtype, const Dims& shape, bool byte_swapped,
                    const ReadNext& read) {
  const ReadNext read_in_host_order = [&](std::span<std::byte> bytes) {
    read(bytes);
    if (byte_swapped) {
      swap_bytes(bytes, item_size(part_dtype(dtype)));
    }
  };
  Array array = Array::empty(stream, dtype, shape);
  if (stream.device().is_host()) {
    read_in_place(array, read_in_host_order);
  } else {
    read_and_upload(array, read_in_host_order);
  }
  return array;
}

void refuse_saving_in_capture(const Array& array) {
  if (!array.is_scalar()) {
    array.stream->refuse_if_capturing("saving a file");
  }
}

void write_elements(const Array& array, ReplacementFile& file) {
  std::vector<std::byte> buffer;
  for (Pieces pieces(array); pieces.has_next();) {
    file.write(pieces.next_bytes(buffer));
  }
}

}  // namespace weft::impl

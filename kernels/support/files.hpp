// Reading a file, and replacing one so that a failure loses nothing. Failures are IO errors, whose
// messages leave it to the caller to name the path.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "kernels/support/descriptor.hpp"

namespace weft::impl {

// Only a regular file, whose size is known before it is read.
class InputFile {
 public:
  explicit InputFile(const char* path);

  [[nodiscard]] uint64_t size() const { return size_; }
  // Fills all of `bytes`.
  void read_at(uint64_t offset, std::span<std::byte> bytes) const;

 private:
  Descriptor file_;
  uint64_t size_ = 0;
};

// New contents for a path, written under another name in the same folder. The path is untouched
// until commit(), and without that nothing is left behind. A symbolic link is followed, and an
// older file's permissions are kept.
class ReplacementFile {
 public:
  explicit ReplacementFile(const char* path);
  ReplacementFile(const ReplacementFile&) = delete;
  ReplacementFile& operator=(const ReplacementFile&) = delete;
  ~ReplacementFile();

  void write(std::span<const std::byte> bytes);
  void commit();

 private:
  std::optional<struct stat> older_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  // empty once it has been renamed
  Descriptor file_;
};

}  // namespace weft::impl

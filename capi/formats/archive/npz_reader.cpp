#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "capi/formats/archive/npz.hpp"
#include "capi/formats/archive/zip_source.hpp"
#include "kernels/support/cores.hpp"
#include "kernels/support/utf8.hpp"

namespace weft::impl {
namespace {

class FileSource final : public ZipSource {
 public:
  FileSource(ZipFailure& failure, const InputFile& file)
      : ZipSource(failure, ZIP_SOURCE_SUPPORTS_SEEKABLE, file.size()), file_(&file) {}

  [[nodiscard]] const InputFile& file() const { return *file_; }
  [[nodiscard]] uint64_t end_of_last_read() const { return end_of_last_read_; }

 private:
  void read(uint64_t position, std::span<std::byte> bytes) override {
    file_->read_at(position, bytes);
    end_of_last_read_ = position + bytes.size();
  }

  const InputFile* file_;
  uint64_t end_of_last_read_ = 0;
};

constexpr std::string_view k_entry_magic = "PK\3\4";

std::string_view without_suffix(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with(k_npy_suffix) ? k_npy_suffix.size() : 0));
}

// A zip's directory is at its end. Without it, each entry's own header leads to the next.
[[noreturn]] void report_cut(const InputFile& file) {
  constexpr uint64_t k_fixed_bytes = 30;
  constexpr uint64_t k_in_zip64_field = 0xffffffff;
  std::string member;
  for (uint64_t at = 0;;) {
    const std::string fixed = file.bytes_at(at, k_fixed_bytes);
    if (fixed.size() < k_fixed_bytes || !fixed.starts_with(k_entry_magic)) {
      break;
    }
    const uint64_t name_bytes = little_endian(fixed.substr(26, 2));
    const uint64_t extra_at = at + k_fixed_bytes + name_bytes;
    uint64_t data_bytes = little_endian(fixed.substr(18, 4));
    if (data_bytes == k_in_zip64_field) {
      data_bytes = little_endian(file.bytes_at(extra_at + 12, 8));
    }
    // An entry that was streamed does not say where it ends.
    member = data_bytes > 0 ? file.bytes_at(at + k_fixed_bytes, name_bytes) : "";
    at = extra_at + little_endian(fixed.substr(28, 2)) + std::min(data_bytes, file.size());
  }
  fail(ErrorCode::io, "the file is cut short or damaged: the zip directory at its end is missing",
       member.empty() ? ""
                      : ", and the last member found is " + quoted_text(without_suffix(member)));
}

// Before any size is believed.
void check_entry(const zip_stat_t& entry) {
  constexpr uint64_t k_best_deflate_ratio = 1032;
  if (entry.encryption_method != ZIP_EM_NONE) {
    fail(ErrorCode::unsupported, "it is encrypted");
  }
  if (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE) {
    fail(ErrorCode::unsupported, "it is compressed by zip's method ", entry.comp_method,
         ", and only stored and deflated members are read, as NumPy writes them");
  }
  if (entry.comp_method == ZIP_CM_STORE ? entry.size != entry.comp_size
                                        : entry.size / k_best_deflate_ratio > entry.comp_size) {
    fail(ErrorCode::io, "it is damaged: ", entry.comp_size, " bytes cannot hold the ", entry.size,
         " that it claims");
  }
}

// An open zip, for any number of threads. libzip serves one at a time.
struct SharedZip {
  explicit SharedZip(const InputFile& file) : source(failure, file) {
    int error = 0;
    zip = source.open(ZIP_RDONLY, error);
    if (error == ZIP_ER_NOZIP) {
      report_cut(file);
    }
    if (!zip) {
      failure.raise(error);
    }
  }

  std::mutex mutex;
  ZipFailure failure;
  FileSource source;
  Zip zip;
};

class EntryReader {
 public:
  EntryReader(SharedZip& shared, const zip_stat_t& entry)
      : shared_(&shared), entry_(&entry), unread_(entry.size) {
    check_entry(entry);
    const std::scoped_lock lock(shared.mutex);
    file_ = zip_fopen_index(shared.zip.get(), entry.index, 0);
    if (file_ == nullptr) {
      shared.failure.raise(zip_get_error(shared.zip.get()));
    }
  }
  EntryReader(const EntryReader&) = delete;
  EntryReader& operator=(const EntryReader&) = delete;
  ~EntryReader() {
    const std::scoped_lock lock(shared_->mutex);
    zip_fclose(file_);
  }

  void operator()(std::span<std::byte> bytes) {
    unread_ -= bytes.size();
    if (position_) {
      read_stored(bytes);
      return;
    }
    if (read_some(bytes) < bytes.size()) {
      read_some(bytes);  // libzip keeps an error for the next read
      ZipFailure().raise(ZIP_ER_EOF);
    }
    crc_ = bytes.empty() ? crc_ : libdeflate_crc32(crc_, bytes.data(), bytes.size());
  }

  void check_crc() {
    constexpr uint64_t k_buffer_bytes = 1U << 16U;
    std::vector<std::byte> buffer(std::min(unread_, k_buffer_bytes));
    while (unread_ > 0) {
      (*this)({buffer.data(), std::min(unread_, k_buffer_bytes)});
    }
    if (std::byte more{}; !position_ && read_some({&more, 1}) > 0) {
      fail(ErrorCode::io, "it is damaged: it holds more than the ", entry_->size,
           " bytes that it claims");
    }
    if (crc_ != entry_->crc) {
      ZipFailure().raise(ZIP_ER_CRC);
    }
  }

 private:
  // The CRC takes about as long as the reading, so threads share both. Each checks a part while
  // that is in its cache.
  void read_stored(std::span<std::byte> bytes) {
    constexpr size_t k_part_bytes = size_t{512} << 10U;
    constexpr size_t k_least_parts_of_thread = 4;
    constexpr int k_most_threads = 4;
    const auto part = [&](size_t number) {
      const std::span rest = bytes.subspan(number * k_part_bytes);
      return rest.first(std::min(k_part_bytes, rest.size()));
    };
    std::vector<uint32_t> crcs(ceil_divide(std::ssize(bytes), k_part_bytes));
    std::atomic<size_t> next = 0;
    const auto read_parts = [&] {
      for (size_t number = next++; number < crcs.size(); number = next++) {
        shared_->source.file().read_at(*position_ + (number * k_part_bytes), part(number));
        crcs[number] = libdeflate_crc32(0, part(number).data(), part(number).size());
      }
    };
    const size_t wanted = crcs.size() / k_least_parts_of_thread;
    std::vector<std::future<void>> helpers(
        wanted > 1 ? std::min<size_t>(wanted, std::min(usable_cores(), k_most_threads)) - 1 : 0);
    for (std::future<void>& helper : helpers) {
      helper = std::async(read_parts);
    }
    read_parts();
    std::ranges::for_each(helpers, &std::future<void>::get);
    for (size_t number = 0; number < crcs.size(); ++number) {
      const auto nbytes = static_cast<z_off_t>(part(number).size());
      crc_ = static_cast<uint32_t>(crc32_combine(crc_, crcs[number], nbytes));
    }
    *position_ += bytes.size();
  }

  uint64_t read_some(std::span<std::byte> bytes) {
    const std::scoped_lock lock(shared_->mutex);
    const zip_int64_t count = zip_fread(file_, bytes.data(), bytes.size());
    if (count < 0) {
      shared_->failure.raise(zip_file_get_error(file_));
    }
    // libzip's CRC takes three times as long as all the rest, so it only finds stored data.
    if (entry_->comp_method == ZIP_CM_STORE && count > 0 && std::cmp_equal(count, bytes.size())) {
      position_ = shared_->source.end_of_last_read();
    }
    return count;
  }

  SharedZip* shared_;
  const zip_stat_t* entry_;
  uint64_t unread_;
  std::optional<uint64_t> position_;  // in the file, once stored data is read from there
  uint32_t crc_ = 0;
  zip_file_t* file_ = nullptr;
};

// What archivers add beside the files that they are given.
bool is_clutter(std::string_view name) {
  const std::string_view file = name.substr(name.rfind('/') + 1);
  return file.empty() || file == ".DS_Store" ||
         (name.starts_with("__MACOSX/") && file.starts_with("._"));
}

class NpzReader final : public ArchiveReader {
 public:
  explicit NpzReader(const InputFile& file) : shared_(file) {
    const std::vector<zip_stat_t> all = list_entries(file.size());
    // A cut file can end in what looks like a directory, if a member holds a zip.
    if (all.empty() && file.bytes_at(0, k_entry_magic.size()) == k_entry_magic) {
      report_cut(file);
    }
    std::vector<std::string> names(all.size());
    std::ranges::transform(all, names.begin(), [&](const auto& entry) { return name_of(entry); });
    const std::unordered_set<std::string> whole_names(names.begin(), names.end());
    // As in NumPy, an entry that was appended replaces an earlier one of its name.
    std::unordered_map<std::string, zip_uint64_t> latest;
    for (const zip_stat_t& entry : all) {
      std::string& name = names[entry.index];
      const std::string stem(without_suffix(name));
      if (!is_clutter(name)) {
        name = whole_names.contains(stem) && without_suffix(stem) == stem ? name : stem;
        latest[name] = entry.index;
      }
    }
    for (const zip_stat_t& entry : all) {
      const auto found = latest.find(names[entry.index]);
      if (found != latest.end() && found->second == entry.index) {
        add_member(describe(entry, found->first));
        entries_.push_back(entry);
      }
    }
  }

  [[nodiscard]] Loaded load(size_t index, Stream& stream,
                            const LoadRequest& request) const override {
    EntryReader reader(shared_, entries_[index]);
    Loaded loaded = read_npy(stream, entries_[index].size, std::ref(reader), request);
    reader.check_crc();
    return loaded;
  }

 private:
  std::vector<zip_stat_t> list_entries(uint64_t file_bytes) {
    std::vector<zip_stat_t> entries(zip_get_num_entries(shared_.zip.get(), 0));
    for (size_t index = 0; index < entries.size(); ++index) {
      zip_stat_t& entry = entries[index];
      if (zip_stat_index(shared_.zip.get(), index, 0, &entry) != 0) {
        shared_.failure.raise(zip_get_error(shared_.zip.get()));
      }
      // Entries that shared their bytes could stand for any amount of data.
      if (entry.comp_size > file_bytes) {
        fail(ErrorCode::io, "member ", quoted_text(without_suffix(entry.name)),
             ": it is damaged: with those before it, it claims more bytes than the file has");
      }
      file_bytes -= entry.comp_size;
    }
    return entries;
  }

  // libzip takes any name with a control character for one in the code page of DOS.
  std::string name_of(const zip_stat_t& entry) {
    const char* raw = zip_get_name(shared_.zip.get(), entry.index, ZIP_FL_ENC_RAW);
    return raw != nullptr && as_utf8(raw) == raw ? raw : as_utf8(entry.name);
  }

  // What is wrong with an entry is told to whoever loads it.
  Member describe(const zip_stat_t& entry, const std::string& name) {
    try {
      EntryReader reader(shared_, entry);
      return npy_member(name, read_npy_header(entry.size, std::ref(reader)));
    } catch (const Error&) {
      return {name, "", std::nullopt, {}};
    }
  }

  mutable SharedZip shared_;
  std::vector<zip_stat_t> entries_;
};

}  // namespace

std::unique_ptr<ArchiveReader> read_npz(const InputFile& file) {
  return std::make_unique<NpzReader>(file);
}

}  // namespace weft::impl

#include "kernels/cuda/jit/disk_cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "kernels/support/text.hpp"

namespace weft::impl::cuda {
namespace {

constexpr uint64_t k_disk_block_bytes = 4096;
constexpr size_t k_key_digits = 32;
constexpr std::string_view k_hex_digits = "0123456789abcdef";
constexpr std::string_view k_suffix = ".kernel";

// This file has one byte for each block that the entries take. Appending is atomic, so processes
// keep a shared total without a lock and without listing the folder.
constexpr const char* k_tally_name = "kernels.tally";

// O_NONBLOCK keeps a stray pipe from hanging the caller.
Descriptor open_in(const Descriptor& folder, const std::string& name, int flags) {
  return Descriptor(openat(folder.get(), name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                           S_IRUSR | S_IWUSR));
}

bool append(const Descriptor& file, std::string_view bytes) {
  return ::write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
}

std::string entry_name(const Digest& key) {
  std::string name;
  for (const uint64_t word : {key.high, key.low}) {
    for (unsigned shift = 0; shift < 64; shift += 4) {
      name += k_hex_digits[(word >> shift) % 16];
    }
  }
  return name.append(k_suffix);
}

// True of unfinished entries too. The folder may hold the user's own files, which must stay.
bool is_entry_name(std::string_view name) {
  return name.find_first_not_of(k_hex_digits) == k_key_digits &&
         name.substr(k_key_digits).starts_with(k_suffix);
}

// It covers the key as well, so that an entry under another's name is not believed.
std::string checksum(const Digest& key, std::string_view payload) {
  const Digest sum = Hasher().add(key).add(payload).digest();
  return {reinterpret_cast<const char*>(&sum), sizeof(sum)};
}

uint64_t blocks_for(uint64_t nbytes) {
  return (nbytes + k_disk_block_bytes - 1) / k_disk_block_bytes;
}

struct Entry {
  std::pair<int64_t, int64_t> last_use;
  uint64_t blocks;
  std::string name;
};

std::vector<Entry> list_entries(int folder) {
  struct CloseListing {
    void operator()(DIR* listing) const { closedir(listing); }
  };
  const int descriptor = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    return {};
  }
  const std::unique_ptr<DIR, CloseListing> listing(fdopendir(descriptor));
  if (!listing) {
    close(descriptor);
    return {};
  }
  std::vector<Entry> entries;
  while (const dirent* item = readdir(listing.get())) {
    struct stat status{};
    if (is_entry_name(item->d_name) &&
        fstatat(folder, item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      entries.push_back({.last_use = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         .blocks = blocks_for(status.st_size),
                         .name = item->d_name});
    }
  }
  return entries;
}

}  // namespace

DiskCache::DiskCache(const CacheSettings& settings)
    : limit_(settings.size_limit),
      folder_(limit_ > 0 ? open_cache_folder(settings.folder) : Descriptor()) {}

std::optional<std::string> DiskCache::read(const Digest& key) const {
  if (folder_.get() < 0) {
    return std::nullopt;
  }
  const Descriptor file = open_in(folder_, entry_name(key), O_RDONLY);
  if (file.get() < 0) {
    return std::nullopt;
  }
  const auto status = private_status(file);
  if (!status || std::cmp_less(status->st_size, sizeof(Digest)) ||
      std::cmp_greater(status->st_size, limit_)) {
    return std::nullopt;
  }
  std::string bytes(status->st_size, '\0');
  if (::read(file.get(), bytes.data(), bytes.size()) != status->st_size) {
    return std::nullopt;
  }
  const size_t payload_size = bytes.size() - sizeof(Digest);
  if (!bytes.ends_with(checksum(key, {bytes.data(), payload_size}))) {
    return std::nullopt;
  }
  futimens(file.get(), nullptr);  // eviction goes by this time
  bytes.resize(payload_size);
  return bytes;
}

void DiskCache::write(const Digest& key, std::string_view payload) const {
  const uint64_t nbytes = payload.size() + sizeof(Digest);
  if (folder_.get() < 0 || blocks_for(nbytes) > limit_ / k_disk_block_bytes) {
    return;
  }
  static std::atomic<uint64_t> serial{0};
  const std::string name = entry_name(key);
  const std::string draft = text_of(name, '.', getpid(), '.', serial++);
  const Descriptor file = open_in(folder_, draft, O_WRONLY | O_CREAT | O_EXCL);
  if (file.get() < 0) {
    return;
  }
  // No fsync: the checksum exposes an entry that a crash left unfinished.
  if (append(file, payload) && append(file, checksum(key, payload)) &&
      renameat(folder_.get(), draft.c_str(), folder_.get(), name.c_str()) == 0) {
    account_for(nbytes);
  } else {
    unlinkat(folder_.get(), draft.c_str(), 0);
  }
}

void DiskCache::account_for(uint64_t nbytes) const {
  const Descriptor tally = open_in(folder_, k_tally_name, O_WRONLY | O_CREAT | O_APPEND);
  const auto add = [&](uint64_t blocks) { return append(tally, std::string(blocks, '.')); };

  // A tally that is empty may have been lost, so it is counted afresh.
  const uint64_t own_blocks = blocks_for(nbytes);
  const auto status = add(own_blocks) ? private_status(tally) : std::nullopt;
  if (status && std::cmp_greater(status->st_size, own_blocks) &&
      std::cmp_less_equal(status->st_size, limit_ / k_disk_block_bytes)) {
    return;
  }
  // Emptied first, so that what others add meanwhile is counted twice rather than never.
  const bool emptied = ftruncate(tally.get(), 0) == 0;
  const uint64_t blocks_left = evict();
  if (emptied) {
    add(blocks_left);
  }
}

uint64_t DiskCache::evict() const {
  std::vector<Entry> entries = list_entries(folder_.get());
  std::ranges::sort(entries, {}, &Entry::last_use);
  uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.blocks;
  }
  // Leaving a quarter free puts off the next listing for many writes.
  const uint64_t capacity = limit_ / k_disk_block_bytes;
  const uint64_t goal = capacity - (capacity / 4);
  for (const Entry& entry : entries) {
    if (total <= goal) {
      break;
    }
    unlinkat(folder_.get(), entry.name.c_str(), 0);
    total -= entry.blocks;
  }
  return total;
}

}  // namespace weft::impl::cuda

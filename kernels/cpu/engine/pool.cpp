#include "kernels/cpu/engine/pool.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "kernels/cpu/engine/tuning.hpp"
#include "kernels/support/machine.hpp"

namespace weft::impl::cpu {
namespace {

using namespace engine_tuning;

constexpr uint64_t k_alignment = 64;
constexpr uint64_t k_huge_page = uint64_t{2} << 20U;

#ifdef __SANITIZE_ADDRESS__
// Reuse would hide a use after free, and whole pages an overrun.
constexpr bool k_keeps_blocks = false;
#else
constexpr bool k_keeps_blocks = true;
#endif

bool is_mapped(uint64_t nbytes) {
  return k_keeps_blocks && nbytes >= k_least_mapped_bytes;
}

uint64_t page_size() {
  static const uint64_t size = sysconf(_SC_PAGESIZE);
  return size;
}

// With a page to spare, neighbours whose size is a power of two do not compete for cache sets.
uint64_t block_size_for(uint64_t nbytes) {
  const uint64_t aligned = round_up(nbytes, k_alignment);
  return is_mapped(aligned) ? round_up(aligned + 1, page_size()) : aligned;
}

void* map_pages(uint64_t nbytes) {
  void* data = mmap(nullptr, nbytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) {
    return nullptr;
  }
  if (nbytes >= k_huge_page) {
    madvise(data, nbytes, MADV_HUGEPAGE);
  }
  return data;
}

}  // namespace

Pool::Pool(uint64_t memory_size)
    : memory_size_(memory_size),
      most_idle_(k_keeps_blocks ? memory_size / k_memory_per_idle_byte : 0),
      small_blocks_(most_idle_) {}

Pool& Pool::instance() {
  static auto* const pool = new Pool(total_memory());
  return *pool;
}

void Pool::free_block(Block block) {
  std::free(block.data);
  held_ -= block.nbytes;
}

void Pool::unmap(Block range) {
  munmap(range.data, range.nbytes);
  held_ -= range.nbytes;
}

void Pool::shrink_idle_to(uint64_t nbytes) {
  small_blocks_.shrink_to(nbytes, [&](Block block) { free_block(block); });
  const uint64_t left = nbytes - small_blocks_.nbytes();
  if (pages_.nbytes() > left) {
    pages_.shrink_to(left - (left % page_size()), [&](Block range) { unmap(range); });
  }
}

uint64_t Pool::handed_out() const {
  return held_ - small_blocks_.nbytes() - pages_.nbytes();
}

std::byte* Pool::take_from_system(uint64_t nbytes) {
  const uint64_t size = block_size_for(nbytes);
  const uint64_t needed = handed_out() + size;
  // Linux would promise more than there is, and kill the process when it came to use it.
  if (needed > memory_size_) {
    return nullptr;
  }
  const uint64_t most_held = std::min(2 * std::max(peak_, in_use_ + nbytes), memory_size_);
  shrink_idle_to(most_held - std::min(needed, most_held));
  void* data = is_mapped(size) ? map_pages(size) : std::aligned_alloc(k_alignment, size);
  held_ += data != nullptr ? size : 0;
  return static_cast<std::byte*>(data);
}

std::byte* Pool::allocate(uint64_t nbytes) {
  return account_.charge(nbytes, [&] {
    const uint64_t size = block_size_for(nbytes);
    const std::scoped_lock lock(mutex_);
    std::byte* data = is_mapped(size) ? pages_.take(size) : small_blocks_.take(size);
    if (data == nullptr) {
      data = take_from_system(nbytes);
    }
    if (data == nullptr) {
      shrink_idle_to(0);
      data = take_from_system(nbytes);
    }
    if (data == nullptr) {
      fail(ErrorCode::out_of_memory, "out of memory on cpu: ", nbytes,
           " bytes were asked for; arrays hold ", held_.load(), " of the ", memory_size_,
           " there are");
    }
    in_use_ += nbytes;
    peak_ = std::max(peak_, in_use_);
    return data;
  });
}

void Pool::deallocate(Block block) noexcept {
  account_.refund(block.nbytes);
  const std::scoped_lock lock(mutex_);
  in_use_ -= block.nbytes;
  block.nbytes = block_size_for(block.nbytes);
  if (is_mapped(block.nbytes)) {
    pages_.put(block, [&](Block range) { unmap(range); });
    shrink_idle_to(most_idle_);
  } else {
    small_blocks_.put(block, [&](Block old) { free_block(old); });
  }
}

void Pool::trim() {
  const std::scoped_lock lock(mutex_);
  shrink_idle_to(0);
  peak_ = in_use_;
}

}  // namespace weft::impl::cpu

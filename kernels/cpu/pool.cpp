#include "kernels/cpu/pool.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "kernels/cpu/machine.hpp"

namespace weft::impl::cpu {
namespace {

constexpr uint64_t k_alignment = 64;
constexpr uint64_t k_huge_page = uint64_t{2} << 20U;

uint64_t most_idle_bytes([[maybe_unused]] uint64_t memory_size) {
#ifdef __SANITIZE_ADDRESS__
  return 0;  // reuse would hide a use after free
#else
  return memory_size / 8;
#endif
}

void prefer_huge_pages(std::byte* data, uint64_t nbytes) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  const uint64_t skipped = round_up(address, k_huge_page) - address;
  if (nbytes >= skipped + k_huge_page) {
    madvise(data + skipped, nbytes - skipped, MADV_HUGEPAGE);
  }
}

}  // namespace

Pool::Pool(uint64_t memory_size)
    : memory_size_(memory_size), shelf_(most_idle_bytes(memory_size)) {}

Pool& Pool::instance() {
  static auto* const pool = new Pool(total_memory());
  return *pool;
}

std::byte* Pool::take_from_system(uint64_t nbytes) {
  // Linux would promise more than there is, and kill the process when it came to use it.
  if (held_ + nbytes > memory_size_) {
    return nullptr;
  }
  auto* data = static_cast<std::byte*>(std::aligned_alloc(k_alignment, nbytes));
  if (data != nullptr) {
    held_ += nbytes;
    prefer_huge_pages(data, nbytes);
  }
  return data;
}

void Pool::return_to_system(Block block) {
  std::free(block.data);
  held_ -= block.nbytes;
}

std::byte* Pool::allocate(uint64_t nbytes) {
  return account_.charge(nbytes, [&] {
    const uint64_t rounded = round_up(nbytes, k_alignment);
    std::unique_lock lock(mutex_);
    std::byte* data = shelf_.take(rounded);
    lock.unlock();
    if (data == nullptr) {
      data = take_from_system(rounded);
    }
    if (data == nullptr) {
      trim();
      data = take_from_system(rounded);
    }
    if (data == nullptr) {
      fail(ErrorCode::out_of_memory, "out of memory on cpu: ", nbytes,
           " bytes were asked for; arrays hold ", held_.load(), " of the ", memory_size_,
           " there are");
    }
    return data;
  });
}

void Pool::deallocate(Block block) noexcept {
  account_.refund(block.nbytes);
  const std::scoped_lock lock(mutex_);
  shelf_.put({block.data, round_up(block.nbytes, k_alignment)},
             [&](Block old) { return_to_system(old); });
}

void Pool::trim() {
  const std::scoped_lock lock(mutex_);
  shelf_.clear([&](Block block) { return_to_system(block); });
}

}  // namespace weft::impl::cpu

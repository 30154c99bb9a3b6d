// Replaces the program's `operator new` with one that counts, and fails on request. The array forms
// call these.

#include "tests/support/allocations.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "tests/support/sanitizer.hpp"

namespace {

thread_local std::uint64_t allocation_count = 0;
thread_local std::int64_t blocks_held = 0;
thread_local std::uint64_t last_success = UINT64_MAX;

}  // namespace

std::uint64_t weft::test::heap_allocations() {
  return allocation_count;
}

std::int64_t weft::test::heap_blocks_held() {
  return blocks_held;
}

weft::test::HeapShortage::HeapShortage(std::uint64_t successes) {
  last_success = allocation_count + successes;
}

weft::test::HeapShortage::~HeapShortage() {
  last_success = UINT64_MAX;
}

// A sanitizer's own operators check that each `delete` matches its `new`.
#if !WEFT_TEST_SANITIZED

namespace {

void* allocate(std::size_t size, std::align_val_t alignment) noexcept {
  if (++allocation_count > last_success) {
    return nullptr;
  }
  void* block = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), sizeof(void*));
  if (posix_memalign(&block, boundary, std::max<std::size_t>(size, 1)) != 0) {
    return nullptr;
  }
  ++blocks_held;
  return block;
}

void deallocate(void* block) noexcept {
  blocks_held -= block != nullptr ? 1 : 0;
  std::free(block);
}

constexpr std::align_val_t k_plain{alignof(std::max_align_t)};

}  // namespace

void* operator new(std::size_t size, std::align_val_t alignment) {
  void* block = allocate(size, alignment);
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  return block;
}

void* operator new(std::size_t size) {
  return operator new(size, k_plain);
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size, k_plain);
}

void* operator new(std::size_t size, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size, alignment);
}

void operator delete(void* block) noexcept {
  deallocate(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  deallocate(block);
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  deallocate(block);
}

void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  deallocate(block);
}

#endif

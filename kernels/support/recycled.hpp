#pragma once

#include <cstddef>
#include <new>

#include "kernels/support/thread_locals.hpp"

namespace weft::impl {

// A base that makes `new T` reuse the blocks this thread freed, so that a warm loop never reaches
// the heap.
template <class T>
class Recycled {
 public:
  static void* operator new(size_t size) {
    Shelf& shelf = found_once(shelf_);
    Spare* spare = shelf.top;
    if (spare == nullptr) {
      return ::operator new(size);
    }
    shelf.top = spare->next;
    ++shelf.room;
    return spare;
  }

  static void operator delete(void* block) {
    Shelf& shelf = found_once(shelf_);
    if (!shelf.opened) [[unlikely]] {
      static thread_local const Keeper keeper;
    }
    if (shelf.room == 0) {
      ::operator delete(block);
      return;
    }
    auto* spare = static_cast<Spare*>(block);
    spare->next = shelf.top;
    shelf.top = spare;
    --shelf.room;
  }

 private:
  friend T;
  Recycled() = default;

#ifdef __SANITIZE_ADDRESS__
  static constexpr int k_capacity = 0;  // reuse would hide a use after free
#else
  static constexpr int k_capacity = 256;
#endif

  struct Spare {
    void* dead_tag;  // left as the destructor set it
    Spare* next;
  };

  // It has no destructor, so releases that come after the thread's own can still look at it.
  struct Shelf {
    Spare* top;
    int room;
    bool opened;
  };

  struct Keeper {
    Keeper() { shelf_ = {nullptr, k_capacity, true}; }
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;
    ~Keeper() {
      while (Spare* spare = shelf_.top) {
        shelf_.top = spare->next;
        ::operator delete(spare);
      }
      shelf_.room = 0;
    }
  };

  static inline thread_local Shelf shelf_{};
};

// The same for a container that allocates one node at a time.
template <class T>
struct RecyclingAllocator {
  using value_type = T;

  RecyclingAllocator() = default;
  template <class Other>
  explicit RecyclingAllocator(const RecyclingAllocator<Other>& /*other*/) {}

  T* allocate(size_t /*one*/) { return static_cast<T*>(Recycled<T>::operator new(sizeof(T))); }
  void deallocate(T* node, size_t /*one*/) { Recycled<T>::operator delete(node); }

  friend bool operator==(RecyclingAllocator, RecyclingAllocator) = default;
};

}  // namespace weft::impl

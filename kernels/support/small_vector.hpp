#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace weft::impl {

// A vector that needs no heap block up to Inline elements. Sizes and indices are int, as axes are.
template <class T, int Inline>
class SmallVector {
 public:
  using value_type = T;

  SmallVector() {}  // NOLINT(*-use-equals-default): `= default` would let `{}` zero the buffer
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      truncate(0);
      append(other);
    }
    return *this;
  }
  ~SmallVector() {
    std::destroy(begin(), end());
    free_block();
  }

  static SmallVector filled(int count, const T& item) {
    SmallVector result;
    result.append_each(count, [&](int /*index*/) -> const T& { return item; });
    return result;
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return items_; }
  [[nodiscard]] const T* data() const { return items_; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] const T* end() const { return items_ + size_; }
  T& operator[](int index) { return items_[index]; }
  const T& operator[](int index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  [[nodiscard]] const T& back() const { return items_[size_ - 1]; }

  void reserve(int count) {
    if (count > capacity_) [[unlikely]] {
      grow_to_hold(count);
    }
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): it may be one of this vector's own
  void push_back(T item) { emplace_back(std::move(item)); }

  // The arguments must not be items of this vector. With none, nothing is zeroed.
  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    const int index = size_;
    if (index == capacity_) [[unlikely]] {
      grow_to_hold(index + 1);
    }
    T* const item = items_ + index;
    if constexpr (sizeof...(Arguments) == 0) {
      ::new (static_cast<void*>(item)) T;
    } else {
      std::construct_at(item, std::forward<Arguments>(arguments)...);
    }
    size_ = index + 1;
    return *item;
  }

  // Adds make(0) to make(count - 1).
  template <class Make>
  void append_each(int count, const Make& make) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      T* item = extend(count);
      for (int index = 0; index < count; ++index) {
        ::new (static_cast<void*>(item + index)) T(make(index));
        // Most loops take a round or two, and setting up a vectorised one would take longer.
        asm("" : "+r"(item));
      }
    } else {
      reserve(size_ + count);
      for (int index = 0; index < count; ++index) {
        emplace_back(make(index));
      }
    }
  }

  void append(std::span<const T> items) {
    append_each(static_cast<int>(items.size()),
                [first = items.data()](int index) -> const T& { return first[index]; });
  }

  // Adds items that the caller must set, and returns the first.
  T* extend(int count) {
    static_assert(std::is_trivially_copyable_v<T>);
    const int first = size_;
    reserve(first + count);
    size_ = first + count;
    return items_ + first;
  }

  void insert(int index, T item) {
    push_back(std::move(item));
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase(int index) {
    std::move(begin() + index + 1, end(), begin() + index);
    truncate(size_ - 1);
  }

  void truncate(int count) {
    std::destroy(begin() + count, end());
    size_ = count;
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  [[gnu::noinline]] void grow_to_hold(int count) {
    const int capacity = std::max(count, 2 * capacity_);
    T* block = std::allocator<T>().allocate(capacity);
    try {
      std::uninitialized_move(begin(), end(), block);
    } catch (...) {
      std::allocator<T>().deallocate(block, capacity);
      throw;
    }
    std::destroy(begin(), end());
    free_block();
    items_ = block;
    capacity_ = capacity;
  }

  void free_block() {
    if (items_ != reinterpret_cast<T*>(buffer_)) [[unlikely]] {
      std::allocator<T>().deallocate(items_, capacity_);
    }
  }

  T* items_ = reinterpret_cast<T*>(buffer_);
  int size_ = 0;
  int capacity_ = Inline;
  alignas(T) std::byte buffer_[Inline * sizeof(T)];
};

}  // namespace weft::impl

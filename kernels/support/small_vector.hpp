#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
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
    truncate(0);
    free_block();
  }

  static SmallVector filled(int count, const T& item) {
    SmallVector result;
    for (int i = 0; i < count; ++i) {
      result.push_back(item);
    }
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
      move_to_block(std::max(count, 2 * capacity_));
    }
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): it may be one of this vector's own
  void push_back(T item) {
    reserve(size_ + 1);
    std::construct_at(end(), std::move(item));
    ++size_;
  }

  void append(std::span<const T> items) {
    reserve(size_ + static_cast<int>(items.size()));
    for (const T& item : items) {
      std::construct_at(end(), item);
      ++size_;
    }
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
  [[gnu::noinline]] void move_to_block(int capacity) {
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
    if (items_ != reinterpret_cast<T*>(buffer_)) {
      std::allocator<T>().deallocate(items_, capacity_);
    }
  }

  T* items_ = reinterpret_cast<T*>(buffer_);
  int size_ = 0;
  int capacity_ = Inline;
  alignas(T) std::byte buffer_[Inline * sizeof(T)];
};

}  // namespace weft::impl

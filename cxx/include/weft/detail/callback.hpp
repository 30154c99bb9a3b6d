#pragma once

#include <functional>
#include <memory>
#include <utility>

namespace weft::detail {

/** Carries a callable through a C callback that runs once, and not at all if its call fails. */
class Callback {
 public:
  using Function = void (*)(void*);

  explicit Callback(std::function<void()> callable) {
    if (callable) {
      callable_ = std::make_unique<std::function<void()>>(std::move(callable));
    }
  }

  [[nodiscard]] Function function() const noexcept { return callable_ ? run : nullptr; }
  [[nodiscard]] void* context() const noexcept { return callable_.get(); }

  /** The call has succeeded, so the callback now owns the callable. */
  void hand_over() noexcept { [[maybe_unused]] const auto* handed = callable_.release(); }

 private:
  static void run(void* context) noexcept {
    const std::unique_ptr<std::function<void()>> callable(
        static_cast<std::function<void()>*>(context));
    (*callable)();
  }

  std::unique_ptr<std::function<void()>> callable_;
};

}  // namespace weft::detail

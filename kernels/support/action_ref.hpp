#pragma once

namespace weft::impl {

// Borrows a callable that takes and returns nothing, as C++26's std::function_ref<void()>.
class ActionRef {
 public:
  template <class Action>
  ActionRef(const Action& action)
      : action_(&action),
        call_([](const void* known) { (*static_cast<const Action*>(known))(); }) {}

  void operator()() const { call_(action_); }

 private:
  const void* action_;
  void (*call_)(const void*);
};

}  // namespace weft::impl

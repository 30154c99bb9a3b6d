#include "capi/runtime/turn.hpp"

#include <algorithm>

#include "kernels/common/process.hpp"

namespace weft::impl {
namespace {

struct Line {
  ForkSafeMutex mutex;
  Turn* last = nullptr;
  int waiting = 0;
  int generation = fork_generation();
  // Not a condition variable, which a fork would leave with waiters that never wake.
  std::atomic<uint32_t> turns_ended{0};
};

Line& the_line() {
  static auto* const instance = new Line;
  return *instance;
}

bool overlap(const Claim& first, const Claim& second) {
  const auto bytes_of = [](const Claim& claim) {
    return claim.view != nullptr ? footprint(*claim.view) : claim.storage->block();
  };
  const Block a = bytes_of(first);
  const Block b = bytes_of(second);
  return a.data < b.data + b.nbytes && b.data < a.data + a.nbytes;
}

bool writes_to_any(std::span<const Claim> writer, std::span<const Claim> other) {
  return std::ranges::any_of(writer, [&](const Claim& own) {
    return own.access == Access::write &&
           std::ranges::any_of(other, [&](const Claim& claim) { return overlap(own, claim); });
  });
}

}  // namespace

Turn::Turn(std::span<const Claim> claims) : claims_(claims) {
  Line& line = the_line();
  std::unique_lock<std::mutex> lock(line.mutex);
  // The threads that stood in the parent's line do not exist in a forked child.
  if (line.generation != fork_generation()) {
    line.generation = fork_generation();
    line.last = nullptr;
    line.waiting = 0;
  }
  earlier_ = std::exchange(line.last, this);
  while (must_wait()) {
    const uint32_t seen = line.turns_ended;
    ++line.waiting;
    lock.unlock();
    line.turns_ended.wait(seen);
    lock.lock();
    --line.waiting;
  }
}

Turn::~Turn() {
  Line& line = the_line();
  const std::scoped_lock lock(line.mutex);
  Turn** link = &line.last;
  while (*link != this) {
    link = &(*link)->earlier_;
  }
  *link = earlier_;
  if (line.waiting > 0) {
    ++line.turns_ended;
    line.turns_ended.notify_all();
  }
}

bool Turn::must_wait() const {
  for (const Turn* other = earlier_; other != nullptr; other = other->earlier_) {
    if (writes_to_any(claims_, other->claims_) || writes_to_any(other->claims_, claims_)) {
      return true;
    }
  }
  return false;
}

}  // namespace weft::impl

#include "capi/runtime/turn.hpp"

#include <algorithm>

#include "capi/runtime/blocks.hpp"
#include "kernels/support/process.hpp"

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

std::vector<Block> sorted_and_joined(std::span<const Claim> claims) {
  std::vector<Block> blocks;
  blocks.reserve(claims.size());
  for (const Claim& claim : claims) {
    if (const Block bytes = claim.bytes(); bytes.nbytes > 0) {
      blocks.push_back(bytes);
    }
  }
  std::ranges::sort(blocks, {}, &Block::data);
  size_t count = 0;
  for (const Block block : blocks) {
    if (count > 0 && overlap(blocks[count - 1], block)) {
      blocks[count - 1] = hull(blocks[count - 1], block);
    } else {
      blocks[count++] = block;
    }
  }
  blocks.resize(count);
  return blocks;
}

}  // namespace

Turn::Turn(std::span<const Claim> claims) : claims_(claims) {
  if (claims.size() > k_few_claims) {
    sorted_ = sorted_and_joined(claims);
  }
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

bool Turn::touches(Block bytes) const {
  if (claims_.size() <= k_few_claims) {
    return std::ranges::any_of(claims_,
                               [&](const Claim& claim) { return overlap(claim.bytes(), bytes); });
  }
  const auto first_to_end_later = std::ranges::upper_bound(
      sorted_, bytes.data, {}, [](Block block) { return block.data + block.nbytes; });
  return first_to_end_later != sorted_.end() && overlap(*first_to_end_later, bytes);
}

bool Turn::writes_to_any_of(const Turn& other) const {
  return std::ranges::any_of(claims_, [&](const Claim& claim) {
    return claim.access == Access::write && other.touches(claim.bytes());
  });
}

bool Turn::must_wait() const {
  for (const Turn* other = earlier_; other != nullptr; other = other->earlier_) {
    if (writes_to_any_of(*other) || other->writes_to_any_of(*this)) {
      return true;
    }
  }
  return false;
}

}  // namespace weft::impl

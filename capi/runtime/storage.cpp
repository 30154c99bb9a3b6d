#include "capi/runtime/storage.hpp"

#include <thread>

#include "capi/runtime/call.hpp"
#include "capi/runtime/deferred.hpp"
#include "capi/runtime/graph.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {
namespace {

// Adds the end of a stream's work, if any is left. If that cannot be marked, it is waited for.
void add_last_use(Timeline& user, Markers& last_uses) noexcept {
  try {
    if (!process_is_exiting() && !user.is_idle()) {
      last_uses.push_back(user.tail());
    }
  } catch (const std::exception&) {
    ignoring_errors([&] {
      while (!user.is_idle()) {
        std::this_thread::yield();
      }
    });
  }
}

}  // namespace

// The CPU's streams have nothing to order, so one stands for them all.
Storage::Storage(Stream& home)
    : home_((home.device().is_host() ? home.device().default_stream() : home).timeline()) {}

RefPtr<Storage> Storage::unallocated(Stream& home, uint64_t nbytes) {
  return adopt(home, {nullptr, nbytes});
}

void Storage::allocate_on(Stream& home) {
  if (!is_allocated()) {
    Call::make_room(nbytes_);
    data_.store(home.queue().allocate(nbytes_), std::memory_order_release);
  }
}

void Storage::deallocate() noexcept {
  home_->deallocate({data_.exchange(nullptr), nbytes_}, {});
}

RefPtr<Storage> Storage::allocate_pinned(Device& gpu, uint64_t nbytes) {
  Stream& home = Device::host().default_stream();
  if (gpu.is_host() || nbytes == 0) {
    RefPtr<Storage> storage = unallocated(home, nbytes);
    storage->mark_made_beside(Capture::begun_by_this_thread());
    storage->allocate_on(home);
    storage->share();
    return storage;
  }
  RefPtr<Storage> storage = wrap(home, {nullptr, 0}, {});
  std::byte* data = gpu.backend().allocate_pinned(nbytes);
  storage->data_ = data;
  storage->nbytes_ = nbytes;
  storage->deleter_ = [&gpu, data] { gpu.backend().free_pinned(data); };
  storage->pinned_for_ = &gpu;
  storage->pinned_in_generation_ = fork_generation();
  return storage;
}

RefPtr<Storage> Storage::adopt(Stream& home, Block block) {
  auto storage = RefPtr<Storage>::adopt(new Storage(home));
  storage->data_.store(block.data, std::memory_order_relaxed);
  storage->nbytes_ = block.nbytes;
  storage->from_pool_ = true;
  return storage;
}

RefPtr<Storage> Storage::wrap(Stream& home, Block block, std::function<void()> deleter) {
  auto storage = RefPtr<Storage>::adopt(new Storage(home));
  storage->data_ = block.data;
  storage->nbytes_ = block.nbytes;
  storage->share();
  storage->deleter_ = std::move(deleter);
  return storage;
}

Storage::~Storage() {
  const std::unique_ptr<Ledger> ledger(ledger_.load(std::memory_order_acquire));
  Markers last_uses;
  if (ledger) {
    ledger->for_each_visitor([&](Timeline& visitor) { add_last_use(visitor, last_uses); });
  }
  if (deleter_) {
    add_last_use(*home_, last_uses);
    defer(home_->device(), last_uses, deleter_);
  } else if (from_pool_ && block().data != nullptr) {
    home_->deallocate(block(), last_uses);
  }
}

void Storage::refuse_captured() {
  refuse("an operand's memory is used by a capture on another stream; end that capture first, or ",
         "bring the array to the capturing stream with WeftArray_OnStream");
}

void Storage::check_available(const Stream& stream) const {
  check_not_captured_elsewhere(stream);
  if (is_pinned() && pinned_in_generation_ != fork_generation()) {
    fail(ErrorCode::no_device, "an operand is pinned memory, which does not survive a fork");
  }
  if (is_pinned()) {
    pinned_for_->backend().check_pinned_memory();
  }
}

void Storage::claim_for_capture(const Stream& stream) {
  const Stream* capturer = nullptr;
  if (!captured_by_.compare_exchange_strong(capturer, &stream) && capturer != &stream) {
    refuse_captured();
  }
}

bool Storage::begin_access(Stream& stream, Access access) {
  Ledger* ledger = ledger_.load();
  if (ledger == nullptr) {
    if (home_->device().is_host() && stream.device().is_host()) {
      return false;
    }
    if (&stream.timeline() == home_.get()) {
      return true;
    }
    auto made = std::make_unique<Ledger>(*home_);
    if (ledger_.compare_exchange_strong(ledger, made.get())) {
      ledger = made.release();
    }
  }
  if (home_->device().is_inherited()) {
    home_->device().backend().check_usable();  // throws, where the lock might never come free
  }
  ledger->begin(stream, access);
  return true;
}

void Storage::end_access(const Stream& stream, Access access) noexcept {
  if (Ledger* ledger = ledger_.load()) {
    ledger->end(stream, access);
  }
}

}  // namespace weft::impl

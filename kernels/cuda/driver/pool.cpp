#include "kernels/cuda/driver/pool.hpp"

#include <limits>

#include "kernels/cuda/driver/event.hpp"
#include "kernels/cuda/driver/tuning.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {
namespace {

using namespace driver_tuning;

uint64_t block_size_for(uint64_t nbytes) {
  return round_up(nbytes, 16);
}

}  // namespace

Pool::Pool(const Context& context, PoolAccount& account) : context_(context), account_(account) {
  const Context::Scope scope(context);
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, {context.properties().ordinal}};
  context.call(driver().cuMemPoolCreate, &pool_, &properties);
  // By default the pool would give its memory back at every wait.
  cuuint64_t keep = std::numeric_limits<cuuint64_t>::max();
  context.call(driver().cuMemPoolSetAttribute, pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep);
  context.call(driver().cuStreamCreateWithPriority, &heir_, CU_STREAM_NON_BLOCKING, 0);
}

std::byte* Pool::allocate(CUstream stream, uint64_t nbytes) {
  const Context::Scope scope(context_);
  const uint64_t total = context_.properties().global_mem_size;
  const auto& allocate_async = driver().cuMemAllocFromPoolAsync;
  CUdeviceptr address = 0;
  CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
  if (nbytes <= total) {
    result = allocate_async.call(&address, nbytes, pool_, stream);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      trim();
      result = allocate_async.call(&address, nbytes, pool_, stream);
    }
  }
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    fail(ErrorCode::out_of_memory, "out of memory on ", context_.properties().selector, ": ",
         nbytes, " bytes were asked for; the pool holds ", held(), " of the ", total, " there are");
  }
  context_.check(result, allocate_async.name);
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void Pool::synchronize() {
  std::list<CudaEvent> ends;
  context_.check_usable();
  {
    const std::scoped_lock lock(mutex_);
    ends.emplace_back(context_).record(heir_);
    for (const Outlet* outlet : outlets_) {
      ends.emplace_back(context_).record(outlet->stream_);
    }
  }
  const WaitTimer timer;
  for (const CudaEvent& end : ends) {
    end.wait_unlogged();
  }
}

void Pool::trim() {
  const Context::Scope scope(context_);
  {
    const std::scoped_lock lock(mutex_);
    for (Outlet* outlet : outlets_) {
      outlet->clear_shelf();
    }
  }
  synchronize();
  context_.call(driver().cuMemPoolTrimTo, pool_, 0);
}

uint64_t Pool::held() const {
  const Context::Scope scope(context_);
  cuuint64_t reserved = 0;
  context_.call(driver().cuMemPoolGetAttribute, pool_, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
                &reserved);
  return reserved;
}

void Pool::share_with(Pool& other) {
  if (&other != this && !other.context_.is_abandoned()) {
    admit(other.context_);
    other.admit(context_);
  }
}

void Pool::admit(const Context& peer) {
  const Context::Scope scope(context_);
  const std::scoped_lock lock(mutex_);
  if (!peers_.insert(&peer).second) {
    return;
  }
  CUdevice owner = 0;
  CUdevice visitor = 0;
  int is_reachable = 0;
  context_.call(driver().cuDeviceGet, &owner, context_.properties().ordinal);
  context_.call(driver().cuDeviceGet, &visitor, peer.properties().ordinal);
  context_.call(driver().cuDeviceCanAccessPeer, &is_reachable, visitor, owner);
  if (is_reachable != 0) {
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, {peer.properties().ordinal}},
                                 CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    // A refusal, as of a GPU that has all the peers that it can take, only makes copies slower.
    driver().cuMemPoolSetAccess.call(pool_, &access, 1);
  }
}

Pool::Outlet::Outlet(Pool& pool, CUstream stream)
    : pool_(pool), stream_(stream), shelf_(k_shelf_bytes) {
  const std::scoped_lock lock(pool.mutex_);
  entry_ = pool.outlets_.insert(pool.outlets_.end(), this);
}

Pool::Outlet::~Outlet() {
  const Context& context = pool_.context_;
  context.clean_up([&] {
    clear_shelf();
    CudaEvent end(context);
    end.record(stream_);
    end.hold(context, pool_.heir_);
  });
  // After a fork the lock's holder may be gone; but then nothing reads the list again.
  if (!context.is_forked()) {
    const std::scoped_lock lock(pool_.mutex_);
    pool_.outlets_.erase(entry_);
  }
}

std::byte* Pool::Outlet::allocate(uint64_t nbytes) {
  pool_.context_.check_usable();
  return pool_.account_.charge(nbytes, [&] {
    const uint64_t size = block_size_for(nbytes);
    std::unique_lock lock(mutex_);
    std::byte* shelved = shelf_.take(size);
    lock.unlock();
    return shelved != nullptr ? shelved : pool_.allocate(stream_, size);
  });
}

void Pool::Outlet::deallocate(Block block) noexcept {
  pool_.account_.refund(block.nbytes);
  block.nbytes = block_size_for(block.nbytes);
  if (block.nbytes > k_largest_shelved_block || pool_.context_.is_forked()) {
    give_back(block);
    return;
  }
  const std::scoped_lock lock(mutex_);
  shelf_.put(block, [&](Block old) { give_back(old); });
}

void Pool::Outlet::give_back(Block block) const noexcept {
  const Context& context = pool_.context_;
  context.clean_up(
      [&] { context.call(driver().cuMemFreeAsync, device_address(block.data), stream_); });
}

void Pool::Outlet::clear_shelf() noexcept {
  const std::scoped_lock lock(mutex_);
  shelf_.shrink_to(0, [&](Block block) { give_back(block); });
}

}  // namespace weft::impl::cuda

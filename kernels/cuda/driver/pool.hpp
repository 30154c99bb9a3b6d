#pragma once

#include <list>
#include <mutex>
#include <set>

#include "kernels/common/block_shelf.hpp"
#include "kernels/cuda/driver/context.hpp"

namespace weft::impl::cuda {

// A GPU's memory: a CUDA pool that only Weft uses, and the streams that draw on it.
class Pool {
 public:
  Pool(const Context& context, PoolAccount& account);

  // One stream's way to the pool. It keeps small blocks that were freed on the stream, which the
  // stream's order makes safe to reuse there with no call to the driver.
  class Outlet {
   public:
    Outlet(Pool& pool, CUstream stream);
    Outlet(const Outlet&) = delete;
    Outlet& operator=(const Outlet&) = delete;
    ~Outlet();

    std::byte* allocate(uint64_t nbytes);
    void deallocate(Block block) noexcept;

   private:
    friend class Pool;
    void give_back(Block block) const noexcept;
    void clear_shelf() noexcept;

    Pool& pool_;
    CUstream stream_;
    std::list<Outlet*>::iterator entry_;
    std::mutex mutex_;
    BlockShelf shelf_;
  };

  // Waits for the streams of all outlets, past and present. Waiting for the whole context would
  // break captures, and wait for other libraries' work.
  void synchronize();
  void trim();
  [[nodiscard]] uint64_t held() const;

  // Lets each of the two GPUs address the other's pool, where the hardware allows. Without that the
  // driver takes a copy between them through the host.
  void share_with(Pool& other);

 private:
  std::byte* allocate(CUstream stream, uint64_t nbytes);
  void admit(const Context& peer);

  const Context& context_;
  PoolAccount& account_;
  CUmemoryPool pool_ = nullptr;
  CUstream heir_ = nullptr;  // follows the last work of each outlet that is gone
  std::mutex mutex_;
  std::list<Outlet*> outlets_;
  std::set<const Context*> peers_;  // that admit() has dealt with
};

}  // namespace weft::impl::cuda

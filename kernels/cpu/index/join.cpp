#include <algorithm>

#include "kernels/cpu/index/execute.hpp"

namespace weft::impl::cpu {

void execute(const JoinTask& task) {
  for (const auto& [source, target, nbytes] : task.pieces) {
    std::copy_n(source, nbytes, target);
  }
}

}  // namespace weft::impl::cpu

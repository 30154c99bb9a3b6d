#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/index/execute.hpp"

namespace weft::impl::cpu {

void execute(const JoinTask& task) {
  for (const auto& [source, target, columns] : task.pieces) {
    const Tile tile{task.rows, columns};
    copy_tile(target, {0, task.pitch, 1}, source, Placement::dense(tile), tile, task.item_size);
  }
}

}  // namespace weft::impl::cpu

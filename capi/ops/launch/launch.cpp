#include "capi/ops/launch/launch.hpp"

#include <algorithm>

#include "capi/ops/launch/tuning.hpp"
#include "capi/runtime/submission.hpp"

namespace weft::impl {
namespace {

using namespace launch_tuning;

using Extents = std::array<int64_t, 3>;

std::array<uint32_t, 3> checked_extents(const Extents& extents, int64_t least, const Extents& most,
                                        std::string_view name) {
  std::array<uint32_t, 3> result{};
  for (size_t axis = 0; axis < result.size(); ++axis) {
    if (extents[axis] < least || extents[axis] > most[axis]) {
      refuse("the ", name, "'s extent along ", "xyz"[axis], " is ", extents[axis],
             "; it must be from ", least, " to ", most[axis]);
    }
    result[axis] = static_cast<uint32_t>(extents[axis]);
  }
  return result;
}

LaunchTask plan(const Kernel& kernel, const Device& device, LaunchShape shape) {
  const LoadedKernel& loaded = kernel.on(device);
  const DeviceProperties& limits = device.properties();
  if (shape.thread_count && shape.block[0] == 0) {
    shape.block[0] = default_block_size(loaded);
  }
  const auto block = checked_extents(shape.block, 1, limits.max_block_shape, "block");
  const int64_t threads = shape.block[0] * shape.block[1] * shape.block[2];
  if (threads > loaded.max_block_size) {
    refuse("the block has ", threads, " threads; ", kernel.signature().name, " can have at most ",
           loaded.max_block_size);
  }
  if (shape.shared_nbytes > static_cast<uint64_t>(loaded.max_dynamic_shared_nbytes)) {
    refuse("shared_nbytes is ", shape.shared_nbytes, "; it can be at most ",
           loaded.max_dynamic_shared_nbytes, ", since a block on ", device, " has ",
           limits.local_mem_size, " bytes and ", kernel.signature().name, " declares ",
           loaded.static_shared_nbytes);
  }
  if (shape.thread_count) {
    shape.grid[0] = ceil_divide(*shape.thread_count, threads);
  }
  return {.function = loaded.function,
          .grid = checked_extents(shape.grid, 0, limits.max_grid_shape, "grid"),
          .block = block,
          .shared_nbytes = static_cast<uint32_t>(shape.shared_nbytes),
          .arguments = nullptr};
}

}  // namespace

int default_block_size(const LoadedKernel& kernel) {
  return std::min(k_preferred_block_size, kernel.max_block_size);
}

void launch(const Kernel& kernel, Stream* chosen_stream, const LaunchShape& shape,
            KernelArguments& arguments) {
  Stream& stream = chosen_stream != nullptr ? *chosen_stream : arguments.natural_stream();
  const Device& device = stream.device();
  arguments.check_device(device);
  LaunchTask task = plan(kernel, device, shape);
  if (std::ranges::find(task.grid, 0U) != task.grid.end()) {
    return;
  }
  task.arguments = arguments.addresses();

  Submission submission(stream, Submission::Start::at_once);
  for (const KernelArguments::ArrayUse& use : arguments.arrays()) {
    submission.reads_and_touches(*use.array->storage, use.access);
  }
  if (submission.is_captured()) {
    submission.keep_for_replay(kernel.module().on(device).code);
  }
  submission.executor().run(&task);
}

}  // namespace weft::impl

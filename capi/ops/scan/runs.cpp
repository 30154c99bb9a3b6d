#include "capi/ops/scan/runs.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/transfer.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/scan/scan.hpp"
#include "kernels/common/tasks/scan.hpp"

namespace weft::impl {

Runs find_runs(const Array& keys, std::string_view name, bool wants_keys) {
  if (keys.rank() != 1) {
    refuse(name, " has shape ", keys.shape, "; it must be 1-d");
  }
  Stream& stream = *keys.stream;
  stream.refuse_if_capturing("finding runs, which waits,");
  const auto make_runs = [&](int64_t count) {
    return Runs{
        Array::empty(stream, DType::int64, {count + 1}),
        wants_keys ? std::optional(Array::empty(stream, keys.dtype, {count})) : std::nullopt};
  };
  if (keys.size() == 0) {
    Runs none = make_runs(0);
    fill_with(ScalarValue::of(int64_t{0}), none.offsets);
    return none;
  }

  RunsTask task{.keys = keys.operand(), .stride = keys.strides[0], .length = keys.size()};
  const Array tile_counts = Array::empty(stream, DType::int64, {task.tile_count()});
  task.tile_counts = reinterpret_cast<int64_t*>(tile_counts.data());
  const Array masks = Array::empty(stream, DType::uint64, {task.tile_count()});
  task.masks = reinterpret_cast<uint64_t*>(masks.data());
  submit(stream, task, {{&keys, name}}, {&tile_counts, &masks});
  scan(Reduction::sum, tile_counts, nullptr, {}, &tile_counts);
  int64_t count = 0;
  to_host(index(tile_counts, 0, -1), reinterpret_cast<std::byte*>(&count));

  Runs runs = make_runs(count);
  task.offsets = reinterpret_cast<int64_t*>(runs.offsets.data());
  task.run_keys = runs.keys ? runs.keys->data() : nullptr;
  submit(stream, task, {{&keys, name}, {&tile_counts, "counts"}, {&masks, "masks"}},
         {&runs.offsets, runs.keys ? &*runs.keys : nullptr});
  return runs;
}

Runs find_runs_to_reduce(const Array& x, const Array& keys, int32_t axis,
                         const ReduceRequest& request, bool wants_keys) {
  check_segment_options(request);
  const Dims wanted{x.shape[checked_axis(axis, x.rank())]};
  if (keys.shape != wanted) {
    refuse("keys has shape ", keys.shape, "; it must be ", wanted, ", as long as axis ", axis,
           " of x");
  }
  Stream& stream = stream_for(nullptr, {{&x, "x"}, {&keys, "keys"}});
  return find_runs(on_stream(keys, stream), "keys", wants_keys);
}

}  // namespace weft::impl

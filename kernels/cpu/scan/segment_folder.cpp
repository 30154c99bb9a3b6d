// Writes the results of segmented reductions.

#include "kernels/cpu/scan/sweep.hpp"

namespace weft::impl::cpu {
namespace {

class SegmentFolder final : public Sweeper {
 public:
  explicit SegmentFolder(const SweepPlan& plan)
      : Sweeper(plan),
        value_size_(item_size(plan.task.program.result_dtype())),
        result_size_(item_size(plan.task.folded_dtype())) {}

  void write(int64_t begin, int64_t end) override {
    const Cuts& cuts = plan().cuts;
    // Segment i ends at cut i + 1. Empty segments at place 0 belong to the first part.
    const int64_t first = begin > 0 ? std::max<int64_t>(cuts.first_after(begin), 1) : 1;
    const int64_t last = cuts.first_after(end);
    if (first >= last) {
      return;
    }
    int64_t start = cuts[first - 1];
    if (start >= begin) {
      carry().clear();
    }
    tile_begin_ = tile_end_ = 0;
    limit_ = cuts[last - 1];
    int64_t waiting = 0;  // results that are not yet stored
    for (int64_t cut = first; cut < last; ++cut) {
      const int64_t stop = cuts[cut];
      std::byte* result = results() + (waiting * width() * result_size_);
      if (stop == start) {
        fill_with_nothing(result);
      } else if (width() == 1 && stop <= tile_end_) {
        plan().folding.fold_run(result, values_ + ((start - tile_begin_) * value_size_), start,
                                {stop - start, plan().task.correction});
      } else {
        plan().folding.finish(result, fold_segment(std::max(start, begin), stop), width(),
                              {stop - start, plan().task.correction});
        carry().clear();
      }
      start = stop;
      if (++waiting == plan().rows || cut + 1 == last) {
        store(results(), cut - waiting, waiting);
        waiting = 0;
      }
    }
  }

 private:
  // The states of what is carried and of these places. Short segments share one loaded tile.
  const void* fold_segment(int64_t place, int64_t stop) {
    while (place < stop) {
      if (place >= tile_end_) {
        tile_begin_ = place;
        tile_end_ = std::min(place + plan().rows, limit_);
        values_ = load(tile_begin_, tile_end_ - tile_begin_);
      }
      const int64_t rows = std::min(stop, tile_end_) - place;
      fold_rows(values_ + ((place - tile_begin_) * width() * value_size_), place, rows);
      place += rows;
      if (place == stop && carry().total() == nullptr) {
        return states();
      }
      carry().push(states());
    }
    return carry().total();
  }

  int value_size_;
  int result_size_;
  const std::byte* values_ = nullptr;
  int64_t tile_begin_ = 0;
  int64_t tile_end_ = 0;
  int64_t limit_ = 0;  // where the last segment to be written ends
};

}  // namespace

std::unique_ptr<Sweeper> make_segment_folder(const SweepPlan& plan) {
  return std::make_unique<SegmentFolder>(plan);
}

}  // namespace weft::impl::cpu

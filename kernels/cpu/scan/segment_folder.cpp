// Writes the results of segmented reductions.

#include "kernels/cpu/scan/tuning.hpp"
#include "kernels/cpu/scan/worker.hpp"

namespace weft::impl::cpu {
namespace {

class SegmentFolder final : public ScanWorker {
 public:
  explicit SegmentFolder(const ScanPlan& plan)
      : ScanWorker(plan),
        value_size_(item_size(plan.task.program.result_dtype())),
        result_size_(item_size(plan.task.folded_dtype())) {}

  void write(int64_t begin, int64_t end) override {
    const Boundaries& boundaries = plan().boundaries;
    // Segment i ends at boundary i + 1. Empty segments at place 0 belong to the first part.
    const int64_t first = begin > 0 ? std::max<int64_t>(boundaries.first_after(begin), 1) : 1;
    const int64_t last = boundaries.first_after(end);
    if (first >= last) {
      return;
    }
    if (boundaries[first - 1] >= begin) {
      carry().clear();
    }
    tile_begin_ = tile_end_ = 0;
    limit_ = boundaries[last - 1];
    // NOLINTNEXTLINE(*-member-init): written before it is read
    std::array<int64_t, scan_tuning::k_boundary_batch + 1> batch;
    for (int64_t boundary = first; boundary < last;) {
      const int64_t count = std::min({last - boundary, plan().rows, scan_tuning::k_boundary_batch});
      const std::span bounds(batch.data(), count + 1);
      boundaries.read(boundary - 1, bounds);
      for (int64_t done = 0; done < count;) {
        done += fold_some(bounds.subspan(done), begin, results() + (done * width() * result_size_));
      }
      store(results(), boundary - 1, count);
      boundary += count;
    }
  }

 private:
  // Gives the results of one or more of the first segments between `bounds`, and counts them. What
  // lies before `begin` is carried.
  int64_t fold_some(std::span<const int64_t> bounds, int64_t begin, std::byte* results) {
    const int64_t start = bounds[0];
    const int64_t stop = bounds[1];
    if (stop == start) {
      fill_with_nothing(results);
      return 1;
    }
    if (width() > 1 || stop > tile_end_) {
      plan().folding.finish(results, fold_segment(std::max(start, begin), stop), width(),
                            {stop - start, plan().task.correction});
      carry().clear();
      return 1;
    }
    const auto last = std::ranges::adjacent_find(
        bounds, [&](int64_t from, int64_t to) { return to == from || to > tile_end_; });
    const int64_t count = std::min(last - bounds.begin(), std::ssize(bounds) - 1);
    plan().folding.fold_runs(results, values_ + ((start - tile_begin_) * value_size_),
                             bounds.first(count + 1), plan().task.correction);
    return count;
  }

  // If the tile is where the input lies, the next one follows it.
  void prefetch_from(int64_t place) const {
    if (width() == 1) {
      prefetch(values_ + ((place - tile_begin_) * value_size_),
               engine_tuning::k_next_fold_prefetch_bytes);
    }
  }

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
      prefetch_from(place);
      if (place == stop && carry().is_empty()) {
        return states();
      }
      carry().push(states());
    }
    return carry().carries()[0];
  }

  int value_size_;
  int result_size_;
  const std::byte* values_ = nullptr;
  int64_t tile_begin_ = 0;
  int64_t tile_end_ = 0;
  int64_t limit_ = 0;  // where the last segment to be written ends
};

}  // namespace

std::unique_ptr<ScanWorker> make_segment_folder(const ScanPlan& plan) {
  return std::make_unique<SegmentFolder>(plan);
}

}  // namespace weft::impl::cpu

// Finding a value's bin, or its place in a sorted array.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl {

enum class Binning : uint8_t {
  index,  // a sample is its bin's number; one outside is reported
  even,   // by edges that are about evenly spaced, for fewer than 2^30 bins
  edges,  // by any edges; if they are out of order, that is reported
};

// What a bin's total says of the samples in it.
enum class Tally : uint8_t { count, integer_weights, float_weights, presence };

// What a search gives: how many elements are below the value, how many are not above it, or whether
// one equals it.
enum class Answer : uint8_t { below, not_above, contains };

// Measured in bins, a sample lies (sample - first edge) * scale from the first edge. Rounding, of
// that and of the edges, can move it by less than `margin`.
struct EvenSpacing {
  double scale;
  double margin;
  // Unless `step` is 0, each edge but the last is number * step + low, rounded to the samples'
  // dtype.
  double low = 0;
  double step = 0;
};

namespace scalar {

inline constexpr int k_no_bin = -1;

// The last of the bins from `first` to `last` whose lower edge is not above `sample`, or `first`.
template <class T, class Index, class Edges>
WEFT_HOST_DEVICE Index bin_among(Edges edges, Index first, Index last, T sample) {
  for (Index count = last - first + 1; count > 1;) {
    const Index half = count / 2;
    first += edges[first + half] <= sample ? half : 0;
    count -= half;
  }
  return first;
}

// The edges alone decide a sample's bin, but arithmetic spares all samples that are not very near
// an edge from reading them.
template <Float T>
class EvenBins {
 public:
  WEFT_HOST_DEVICE EvenBins(const T* edges, int bins, EvenSpacing spacing)
      : edges_(edges),
        low_(edges[0]),
        high_(edges[bins]),
        scale_(static_cast<T>(spacing.scale)),
        margin_(static_cast<T>(spacing.margin)),
        last_(bins - 1) {}

  // The bins that a sample may be in. Nearly always they are one, or both k_no_bin.
  struct Guess {
    int least;
    int most;
  };

  [[nodiscard]] WEFT_HOST_DEVICE Guess guess(T sample) const {
    const bool is_inside = (sample >= low_) & (sample <= high_);
    const T scaled = (sample - low_) * scale_;
    // The top edge is within the margin of `bins`, so no certain answer is past the last bin.
    const T least = is_inside ? scaled - margin_ : T(k_no_bin);
    const T most = is_inside ? scaled + margin_ : T(k_no_bin);
    return {static_cast<int>(least), static_cast<int>(most)};
  }

  [[nodiscard]] WEFT_HOST_DEVICE int settle(T sample, Guess guess) const {
    return settle(sample, guess, edges_);
  }

  // With another way to get the same edges.
  template <class Edges>
  [[nodiscard]] WEFT_HOST_DEVICE int settle(T sample, Guess guess, Edges edges) const {
    return guess.least == guess.most
               ? guess.least
               : bin_among(edges, clamped(guess.least), clamped(guess.most), sample);
  }

  // With a margin under half a bin, the nearest edge is one of the bin's own two. This takes no
  // branch, which pays where many guesses would be uncertain.
  template <class Edges>
  [[nodiscard]] WEFT_HOST_DEVICE int by_nearest_edge(T sample, Edges edges) const {
    const bool is_inside = (sample >= low_) & (sample <= high_);
    const T scaled = is_inside ? (sample - low_) * scale_ : T(0);
    const int nearest = clamped(static_cast<int>(::rint(scaled)));
    const int bin = nearest - (sample < edges[nearest] ? 1 : 0);
    return is_inside ? bin : k_no_bin;
  }

 private:
  [[nodiscard]] WEFT_HOST_DEVICE int clamped(int bin) const {
    const int not_negative = bin < 0 ? 0 : bin;
    return not_negative > last_ ? last_ : not_negative;
  }

  const T* edges_;
  T low_;
  T high_;
  T scale_;
  T margin_;
  int last_;
};

}  // namespace scalar
}  // namespace weft::impl

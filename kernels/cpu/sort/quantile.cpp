// A long row is read twice: to count its keys by their top bits, then to collect the few groups
// that hold a wanted rank. A short row is sorted, which vector code does faster than it could
// select.

#include <numeric>
#include <vector>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/pool.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/sort.hpp"

namespace weft::impl::cpu {
namespace {

constexpr int64_t k_longest_sorted_row = int64_t{1} << 16U;

// Finds the keys of given ranks in one row.
template <class Key>
class RankFinder {
 public:
  explicit RankFinder(const QuantileTask& row)
      : codec_(row.input.dtype, false),
        row_(reinterpret_cast<const Key*>(row.input.data)),
        length_(row.length()),
        part_length_(std::max(ceil_divide(length_, thread_count()), 8 * k_sort_grain)),
        parts_(ceil_divide(length_, part_length_)) {
    count_groups();
  }

  // How many keys are the highest possible.
  [[nodiscard]] int64_t last_keys() const { return last_keys_; }

  std::vector<Key> keys_at(const std::vector<int64_t>& ranks) {
    std::vector<int64_t> groups;
    groups.reserve(ranks.size());
    for (const int64_t rank : ranks) {
      groups.push_back(std::ranges::upper_bound(group_starts_, rank) - group_starts_.begin() - 1);
    }
    if constexpr (k_shift == 0) {
      return {groups.begin(), groups.end()};
    }
    std::vector<std::vector<Key>> members = collect(groups);
    std::vector<Key> keys;
    for (size_t which = 0; which < ranks.size(); ++which) {
      auto& group = members[std::ranges::find(groups, groups[which]) - groups.begin()];
      const auto wanted = group.begin() + (ranks[which] - group_starts_[groups[which]]);
      std::nth_element(group.begin(), wanted, group.end());
      keys.push_back(*wanted);
    }
    return keys;
  }

 private:
  static constexpr int k_group_bits = std::min(scalar::k_bit_count<Key>, 16);
  static constexpr int k_shift = scalar::k_bit_count<Key> - k_group_bits;
  static constexpr int64_t k_groups = int64_t{1} << k_group_bits;

  // Calls visit(part, keys, count) on blocks of the row. One thread has all of a part.
  template <class Visit>
  void for_each_block(const Visit& visit) const {
    parallel_for(parts_, 1, [&](int64_t first, int64_t last) {
      for (int64_t part = first; part < last; ++part) {
        const int64_t start = part * part_length_;
        codec_.for_each_block(
            row_, nullptr, start, std::min(start + part_length_, length_),
            [&](const Key* keys, int64_t /*start*/, int64_t count) { visit(part, keys, count); });
      }
    });
  }

  void count_groups() {
    // Each part has a count for each group, then one of the last key.
    constexpr int64_t k_pitch = k_groups + 1;
    const Scratch<int64_t> counts(parts_ * k_pitch);
    std::fill_n(counts.data(), parts_ * k_pitch, 0);
    for_each_block([&](int64_t part, const Key* keys, int64_t count) {
      int64_t* own = &counts[part * k_pitch];
      for (int64_t i = 0; i < count; ++i) {
        ++own[keys[i] >> k_shift];
      }
      own[k_groups] += std::count(keys, keys + count, scalar::k_last_key<Key>);
    });
    group_starts_.resize(k_groups);
    for (int64_t part = 0; part < parts_; ++part) {
      const int64_t* own = &counts[part * k_pitch];
      std::transform(own, own + k_groups, group_starts_.begin(), group_starts_.begin(),
                     std::plus<>());
      last_keys_ += own[k_groups];
    }
    std::exclusive_scan(group_starts_.begin(), group_starts_.end(), group_starts_.begin(),
                        int64_t{0});
  }

  // The keys of each group. One that is listed again is left empty there.
  [[nodiscard]] std::vector<std::vector<Key>> collect(const std::vector<int64_t>& groups) const {
    const int64_t listed = std::ssize(groups);
    std::vector<int8_t> list_of(k_groups, -1);
    for (int64_t which = listed - 1; which >= 0; --which) {
      list_of[groups[which]] = static_cast<int8_t>(which);
    }
    std::vector<std::vector<Key>> lists(parts_ * listed);
    for_each_block([&](int64_t part, const Key* keys, int64_t count) {
      const int8_t* table = list_of.data();
      for (int64_t i = 0; i < count; ++i) {
        if (const int8_t list = table[keys[i] >> k_shift]; list >= 0) [[unlikely]] {
          lists[(part * listed) + list].push_back(keys[i]);
        }
      }
    });
    for (int64_t list = listed; list < std::ssize(lists); ++list) {
      const std::vector<Key> more = std::move(lists[list]);
      lists[list % listed].insert(lists[list % listed].end(), more.begin(), more.end());
    }
    lists.resize(listed);
    return lists;
  }

  KeyCodec<Key> codec_;
  const Key* row_;
  int64_t length_;
  int64_t part_length_;
  int64_t parts_;
  std::vector<int64_t> group_starts_;  // the rank of each group's lowest key
  int64_t last_keys_ = 0;
};

// Calls visitor(T(), output) with the type of the elements and a typed pointer to the results.
template <class Visitor>
void visit_types(const QuantileTask& task, const Visitor& visitor) {
  visit_dtype(task.input.dtype, [&]<class Tag>(Tag) {
    using T = typename Tag::Type;
    if (task.output.dtype == DType::float64) {
      visitor(T(), reinterpret_cast<double*>(task.output.data));
    } else {
      visitor(T(), reinterpret_cast<T*>(task.output.data));
    }
  });
}

void read_sorted(const QuantileTask& row) {
  visit_types(row, [&]<class T, class Result>(T, Result* output) {
    for (int which = 0; which < row.quantiles.count; ++which) {
      output[which * row.output_pitch] = scalar::quantile_of_sorted<Result>(
          reinterpret_cast<const T*>(row.input.data), row.quantiles, which);
    }
  });
}

template <class Key>
void select(const QuantileTask& row) {
  RankFinder<Key> finder(row);
  const int64_t numbers = row.length() - (is_float(row.input.dtype) ? finder.last_keys() : 0);
  std::vector<int64_t> ranks;
  for (int which = 0; which < row.quantiles.count; ++which) {
    const scalar::QuantilePlace place = row.quantiles.place(which, numbers);
    ranks.insert(ranks.end(), {place.lower, place.upper});
  }
  const std::vector<Key> keys = finder.keys_at(ranks);
  visit_types(row, [&]<class T, class Result>(T, Result* output) {
    if constexpr (sizeof(T) == sizeof(Key)) {
      for (int which = 0; which < row.quantiles.count; ++which) {
        const Key* pair = &keys[size_t{2} * which];
        output[which * row.output_pitch] = scalar::interpolate<Result, T>(
            pair[0], pair[1], row.quantiles.place(which, numbers).weight);
      }
    }
  });
}

}  // namespace

void execute(const QuantileTask& task) {
  const int width = item_size(task.input.dtype);
  const bool sorts = !task.sorted && task.length() <= k_longest_sorted_row;
  const int64_t grain = ceil_divide(k_sort_grain / 4, task.sorted ? 16 : task.length());
  parallel_for(task.rows, grain, [&](int64_t first, int64_t last) {
    const Scratch<std::byte> sorted(sorts ? task.length() * width : 0);
    for (int64_t number = first; number < last; ++number) {
      QuantileTask row = task.some_rows(number, 1);
      if (sorts) {
        execute(row.sorting_to(sorted.data()));
        row.input.data = sorted.data();
      }
      if (sorts || task.sorted) {
        read_sorted(row);
      } else {
        visit_width(width, [&]<class Key>(Key) { select<Key>(row); });
      }
    }
  });
}

}  // namespace weft::impl::cpu

// Copies the rows of a set that have won their claims. See kernels/cuda/index/claims.hpp.
#pragma once

#include <weft/words.cuh>

#include "kernels/cuda/index/device/hashed_totals.cuh"
#include "kernels/cuda/index/device/scatter_operands.cuh"

namespace weft::impl::cuda::device {

// As in kernels/cuda/index/claims.hpp.
enum class ClaimEntries { for_each_key, hashed, sorted };

// Each entry has a team, whose members share the words of its row.
template <class Config>
struct Winners {
  using Index = typename Config::Index;
  using Number = typename Config::Number;
  using Key = typename Config::Key;
  using Claim = HashedTotal<Key, Number>;  // claimants count from 1
  using Word = detail::Word<Config::k_word_size>;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr auto k_entries = static_cast<ClaimEntries>(Config::k_entries);

  Walk<Index, Config::k_key_rank, 1> keys;            // to the table
  Walk<Index, Config::k_claimant_rank, 1> claimants;  // to the list
  Walk<Index, Config::k_row_rank, 2> row;             // through both
  int64_t row_length;
  int64_t team_size;
  Divisor abreast;  // so many members are numbered together, as their words lie together
  Divisor entry_count;
  int64_t member_count;  // of all teams
  GlobalPtr<Number> entries;
  GlobalPtr<int64_t> order;  // of sorted entries
  int64_t key_count;         // which is the key of a bad index there
  GlobalPtr<Word> table;
  Address list;

  WEFT_DEVICE_FUNCTION void run() const {
    Location<Index> at[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      const auto block = static_cast<Index>(blockIdx.x);
      const Index batch = Config::k_shares_entry != 0 ? block : (block * k_unroll) + i;
      at[i] = locate((batch * Config::k_block_size) + static_cast<int>(threadIdx.x),
                     Config::k_shares_entry != 0 ? i : 0);
    }
    Word words[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      words[i] = at[i].exists ? word_at(at[i].in_list) : Word{};
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      if (at[i].exists) {
        table[at[i].in_table] = words[i];
      }
    }
  }

 private:
  // Finds the word that a member moves in its given turn.
  WEFT_DEVICE_FUNCTION Location<Index> locate(Index member, int turn) const {
    Index entry = least<Index>(member, member_count - 1);
    Index word = 0;
    if constexpr (Config::k_has_rows != 0) {
      const auto [group, in_group] = divide<Index>(entry, abreast);
      const auto [in_team, team] = divide<Index>(group, entry_count);
      entry = team;
      word = (turn * static_cast<Index>(team_size)) +
             (in_team * static_cast<Index>(abreast.value)) + in_group;
    }
    const Claim claim = claim_at(entry);
    const bool exists = claim.total != 0 && member < static_cast<Index>(member_count) &&
                        word < static_cast<Index>(row_length);
    const auto in_row = row.at(exists ? word : 0);
    return {keys.at(exists ? static_cast<Index>(claim.slot) : 0).of[0] + in_row.of[0],
            claimants.at(exists ? static_cast<Index>(claim.total - 1) : 0).of[0] + in_row.of[1],
            exists, false};
  }

  WEFT_DEVICE_FUNCTION Claim claim_at(Index entry) const {
    if constexpr (k_entries == ClaimEntries::hashed) {
      return entries.template as<Claim>()[entry];
    } else if constexpr (k_entries == ClaimEntries::sorted) {
      const GlobalPtr<Key> sorted = entries.template as<Key>();
      const auto last = static_cast<Index>(entry_count.value - 1);
      const Key key = sorted[entry];
      const Key next = sorted[least<Index>(entry + 1, last)];
      const auto claimant = static_cast<Number>(order[entry] + 1);
      const bool wins = (entry == last || next != key) && key != static_cast<Key>(key_count);
      return {key, wins ? claimant : 0};
    } else {
      return {static_cast<Key>(entry), entries[entry]};
    }
  }

  WEFT_DEVICE_FUNCTION Word word_at(Index offset) const {
    if constexpr (Config::k_casts != 0) {
      return scalar::bit_cast<Word>(
          cast_stored < typename Config::Element,
          Config::k_is_boolean != 0 > (list.template as<typename Config::Source>()[offset]));
    } else {
      return list.template as<Word>()[offset];
    }
  }
};

}  // namespace weft::impl::cuda::device

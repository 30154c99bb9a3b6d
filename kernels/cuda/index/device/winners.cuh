// Copies the rows of a set that have won their claims. See kernels/cuda/index/claims.hpp.
#pragma once

#include <weft/words.cuh>

#include "kernels/cuda/index/device/hashed_totals.cuh"
#include "kernels/cuda/index/device/scatter_operands.cuh"

namespace weft::impl::cuda::device {

// Each entry has a team, whose members share the words of its row.
template <class Config>
struct Winners {
  using Index = typename Config::Index;
  using Number = typename Config::Number;
  using Key = typename Config::Key;
  using Claim = HashedTotal<Key, Number>;  // claimants count from 1
  using Word = detail::Word<Config::k_word_size>;
  static constexpr int k_unroll = index_tuning::k_winner_thread_words;
  static constexpr auto k_entries = static_cast<ClaimEntries>(Config::k_entries);

  Walk<Index, Config::k_key_rank, 1> keys;            // to the table
  Walk<Index, Config::k_claimant_rank, 1> claimants;  // to the list
  Walk<Index, Config::k_row_rank, 2> row;             // through both
  WinnersParameters parameters;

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
        parameters.table.as<Word>()[at[i].in_table] = words[i];
      }
    }
  }

 private:
  // Finds the word that a member moves in its given turn.
  WEFT_DEVICE_FUNCTION Location<Index> locate(Index member, int turn) const {
    Index entry = least<Index>(member, parameters.member_count - 1);
    Index word = 0;
    if constexpr (Config::k_has_rows != 0) {
      const auto [group, in_group] = divide<Index>(entry, parameters.abreast);
      const auto [in_team, team] = divide<Index>(group, parameters.entry_count);
      entry = team;
      word = (turn * static_cast<Index>(parameters.team_size)) +
             (in_team * static_cast<Index>(parameters.abreast.value)) + in_group;
    }
    const Claim claim = claim_at(entry);
    const bool exists = claim.total != 0 && member < static_cast<Index>(parameters.member_count) &&
                        word < static_cast<Index>(parameters.row_length);
    const auto in_row = row.at(exists ? word : 0);
    return {keys.at(exists ? static_cast<Index>(claim.slot) : 0).of[0] + in_row.of[0],
            claimants.at(exists ? static_cast<Index>(claim.total - 1) : 0).of[0] + in_row.of[1],
            exists, false};
  }

  WEFT_DEVICE_FUNCTION Claim claim_at(Index entry) const {
    if constexpr (k_entries == ClaimEntries::hashed) {
      return parameters.entries.as<Claim>()[entry];
    } else if constexpr (k_entries == ClaimEntries::sorted) {
      const GlobalPtr<Key> sorted = parameters.entries.as<Key>();
      const auto last = static_cast<Index>(parameters.entry_count.value - 1);
      const Key key = sorted[entry];
      const Key next = sorted[least<Index>(entry + 1, last)];
      const auto claimant = static_cast<Number>(parameters.order[entry] + 1);
      const bool wins =
          (entry == last || next != key) && key != static_cast<Key>(parameters.key_count);
      return {key, wins ? claimant : 0};
    } else {
      return {static_cast<Key>(entry), parameters.entries.as<Number>()[entry]};
    }
  }

  WEFT_DEVICE_FUNCTION Word word_at(Index offset) const {
    if constexpr (Config::k_casts != 0) {
      return scalar::bit_cast<Word>(
          cast_stored<typename Config::Element, (Config::k_is_boolean != 0)>(
              parameters.list.as<typename Config::Source>()[offset]));
    } else {
      return parameters.list.as<Word>()[offset];
    }
  }
};

}  // namespace weft::impl::cuda::device

// The tuned numbers of pending work.
#pragma once

#include <cstdint>

namespace weft::impl::fusion::tuning {

// Cutting a tape

// A tape may end from the first of these lengths, and must at the second.
inline constexpr int k_least_cut_steps = 160;
inline constexpr int k_most_tape_steps = 320;
inline constexpr int k_most_tape_buffers = 800;
// A loop of up to so many steps is always cut at the same place in its body.
inline constexpr int k_cut_window = 64;

// Tapes

// Past either bound, the oldest is run.
inline constexpr int k_most_active_tapes = 256;
inline constexpr int k_most_dormant_steps = 16384;
// A value of a longer dormant tape is stored when it is used again, which is quicker than planning
// all the tape's steps anew.
inline constexpr int k_most_revived_steps = 64;
// A value that stays pending is computed again by each run that uses it, but only so many times.
inline constexpr int k_most_recomputations = 3;

// After so many tapes of one step, calls of up to so many elements run at once. Larger ones hide
// the host's time.
inline constexpr int k_least_lone_runs = 8;
inline constexpr int64_t k_most_lone_elements = int64_t{1} << 20U;

// Memory

// What a tape may keep alive of released memory once anything else is allocated; and until then, as
// one part in so many of the device's.
inline constexpr uint64_t k_most_released_bytes = uint64_t{32} << 20U;
inline constexpr uint64_t k_memory_per_released_byte = 8;
// Pending results must fit so many times in the memory that is left, since a fused kernel needs all
// its inputs and results at once.
inline constexpr uint64_t k_room_per_pending_byte = 2;
// A broadcast result of this size is not stored just to save a wait for the compiler.
inline constexpr uint64_t k_least_vast_bytes = uint64_t{64} << 20U;
// An operand this many times smaller than a broadcast result is copied before it is overwritten, so
// that the result can stay pending.
inline constexpr int64_t k_least_spread = 16;

// Plans

inline constexpr int k_most_plans = 1024;
// The launches of single steps, at about 1.5 KiB each.
inline constexpr int k_most_launches = 2048;
inline constexpr int k_remembered_forms = 1024;
// Steps that are met for the first time are planned only if that may save this many times its cost.
inline constexpr double k_least_first_gain = 10;

}  // namespace weft::impl::fusion::tuning

// The tuned numbers of elementwise kernels, measured on H100 and H200 GPUs.
#pragma once

#include "kernels/cuda/device/parameters.hpp"

namespace weft::impl::cuda::elementwise_tuning {

// Rows of packets

// Of the widest operand. More would take registers from the loads in flight.
constexpr int k_largest_packet_bytes = 32;
// A row with ragged ends wastes up to two packets. Below the first of these lengths, in packets,
// rows are joined if they can be; below the second, packets are not worth having.
constexpr int k_good_row = 64;
constexpr int k_least_row = 4;
// What each thread must have in flight to keep the memory busy, and the most packets that it may
// take for that, since each is another copy of the program to compile.
constexpr int k_bytes_in_flight = 32;
constexpr int k_most_unroll = 4;

// Reads that repeat

// A window is made of the widest accesses, and PacketReader has room for this much beyond a packet.
constexpr int k_least_window_packet_bytes = k_widest_access;
constexpr int k_most_span_bytes = 64;
constexpr int k_most_span = 16;
// The second-level cache keeps a broadcast input that is smaller than this.
constexpr int64_t k_cached_broadcast_bytes = int64_t{1} << 22U;
// A smaller task stays in that cache, and is quicker to plan without stacking its lines.
constexpr int64_t k_least_stacked_packets = int64_t{1} << 16U;
// The lines that a block takes abreast. With more, a warp would span two.
constexpr int k_most_stacked_lines = k_block_size / k_warp_size;

// Records

// A warp passes its records through shared memory, which then has this much for each thread.
constexpr int k_most_record_bytes = 128;
constexpr int k_most_record_fields = 32;
// Records are read whole only if at least one in so many of their fields is used.
constexpr int k_fields_per_used_field = 2;
// More than for packets, since a thread has as much to do for each record as for a packet.
constexpr int k_record_bytes_in_flight = 64;

// What fusion weighs, as bytes of memory traffic at about 3 TB/s

// A launch takes about 2.5 us, planning a step 1.5 us, and compiling a kernel 0.2 s.
constexpr double k_launch_cost = 7e6;
constexpr double k_planning_cost = 4.5e6;
constexpr double k_compiling_cost = 6e11;
constexpr double k_instruction_cost = 0.1;
// Each element of a packet is another copy of the program to compile. A thread takes more than one
// packet at a time only while their weight stays below this.
constexpr int k_most_unrolled_weight = 512;

// Transposes

// Of a tile: a warp's width, so that both its reads and its writes coalesce.
constexpr int k_least_side = k_warp_size;
constexpr int k_most_tile_rows = k_block_size;
// A matrix with fewer rows than the least side gets a tile of just those rows, if it has this many
// columns. Each number of rows is another kernel, which a smaller matrix is not worth.
constexpr int64_t k_least_flat_columns = 1024;
// A skewed tile reads more, and a row may take one more tile.
constexpr int64_t k_least_skewed_columns = 256;
// The top and bottom tiles of a matrix gain nothing from shifted words.
constexpr int64_t k_least_shifted_rows = 512;
// The first-level cache turns matrices of up to this size better than tiles that are mostly empty.
constexpr int64_t k_small_matrix_bytes = 2048;

// A thread holds its share of every input's tile in registers, so the share shrinks as the bytes of
// one element of each grow. In elements:
constexpr int k_share_of_bytes = 64;   // one input of single bytes
constexpr int k_share_of_narrow = 32;  // up to a word in all
constexpr int k_usual_share = 16;      // up to k_most_usual_bytes
constexpr int k_share_of_wide = 4;
constexpr int k_most_usual_bytes = 16;

}  // namespace weft::impl::cuda::elementwise_tuning

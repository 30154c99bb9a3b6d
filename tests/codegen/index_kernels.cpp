#include <regex>
#include <string>

#include "kernels/cuda/index/claims.hpp"
#include "kernels/cuda/index/plans.hpp"
#include "kernels/cuda/jit/kernel_source.hpp"
#include "tests/codegen/small_gpu.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {
namespace {

constexpr int64_t k_million = 1000000;

// Planning looks at addresses but never through them.
alignas(256) std::array<std::byte, 256> g_memory;

bool has(const std::string& ptx, const char* instruction) {
  return ptx.find(instruction) != std::string::npos;
}

// The report of a bad index takes an exchange.
bool combines_atomically(const std::string& ptx) {
  return std::regex_search(ptx, std::regex(R"(atom\.(?!global\.exch))"));
}

std::string ptx_of(const KernelPlan& plan, int architecture = 75) {
  const CompiledModule module = compile(compile_request(plan, architecture));
  CAPTURE(module.log);
  CHECK(module.log.empty());
  CHECK_FALSE(has(module.ptx, ".local"));
  return module.ptx;
}

// `count` indices into a table of `slots` rows.
Indexing rows_of(DType dtype, int64_t slots, int64_t count, int64_t row_length = 1) {
  Indexing indexing{.table = {g_memory.data(), dtype},
                    .list = {g_memory.data(), dtype},
                    .axes = {{{g_memory.data(), DType::int32}, slots, row_length}},
                    .space = {{count, row_length}, {{0, 1}, {row_length, 1}, {1, 0}}},
                    .span = slots * row_length};
  indexing.space.collapse(Indexing::k_list);
  return indexing;
}

TEST_CASE("joining compiles, and reads its pieces from the parameters in place", "[nvrtc]") {
  const JoinTask::Piece piece{g_memory.data(), g_memory.data(), 1};
  CHECK(has(ptx_of(plan_join({.item_size = 4}, {&piece, 1})), "st.global.v4"));
}

TEST_CASE("gathers compile for every mode, and for indices of mixed dtypes", "[nvrtc]") {
  GatherTask task{
      rows_of(DType::uint8, GENERATE(as<int64_t>(), 100, int64_t{1} << 33U), k_million)};
  task.mode = GENERATE(IndexMode::check, IndexMode::clip, IndexMode::wrap);
  task.axes.push_back({{g_memory.data(), DType::uint64}, 7, 0});
  task.space.strides.push_back({1});
  CHECK(has(ptx_of(plan_gather(task)), "atom.global.exch") == (task.mode == IndexMode::check));
}

TEST_CASE("rows move 16 bytes at a time if their length allows", "[nvrtc]") {
  const int64_t length = GENERATE(6, 8);
  const Indexing rows = rows_of(DType::float32, 100, k_million, length);
  CHECK(has(ptx_of(plan_gather({rows})), "st.global.v4") == (length == 8));
  CHECK(has(ptx_of(plan_scatter({rows}, small_gpu())), "st.global.v4") == (length == 8));
}

TEST_CASE("scatters that combine use shared memory, and none has narrow atomics", "[nvrtc]") {
  const DType dtype = GENERATE(DType::int8, DType::uint16, DType::bfloat16, DType::int32,
                               DType::uint64, DType::float32, DType::float64);
  const Combine how = GENERATE(Combine::add, Combine::min);
  const int64_t slots = GENERATE(1000, 100000);
  const ScatterTask task{rows_of(dtype, slots, k_million), how};
  CHECK_FALSE(needs_sorting(task, small_gpu()));
  const std::string ptx = ptx_of(plan_scatter(task, small_gpu()));
  CHECK(has(ptx, "atom.shared"));
  CHECK_FALSE(has(ptx, "cas.b16"));
}

TEST_CASE("a scatter that casts compiles", "[nvrtc]") {
  ScatterTask task{rows_of(DType::float16, 1000, k_million), GENERATE(Combine::set, Combine::max)};
  task.list.dtype = GENERATE(DType::boolean, DType::float64);
  CHECK(has(ptx_of(plan_scatter(task, small_gpu()), 90), "cvt.rn.f16.f32"));
}

TEST_CASE("a scatter in a promoted dtype compiles", "[nvrtc]") {
  const bool adds = GENERATE(true, false);
  ScatterTask task{
      rows_of(adds ? DType::float16 : DType::int32,
              GENERATE(as<int64_t>(), 1000, 100000, 100 * k_million, int64_t{1} << 33U), k_million),
      adds ? Combine::add : Combine::min};
  task.list.dtype = adds ? DType::float64 : DType::int64;
  task.promoted = task.list.dtype;
  const KernelPlan plan = plan_scatter(task, small_gpu());
  CHECK(static_cast<int64_t>(plan.scratch_bytes) <= std::min(8 * task.span, 33 * k_million));
  CHECK(has(ptx_of(plan), adds ? "add.f64" : "min.s64"));
}

TEST_CASE("the step that adds large values compiles, and may start early", "[nvrtc]") {
  const ScatterTask task{rows_of(GENERATE(DType::bfloat16, DType::float32, DType::float64),
                                 GENERATE(as<int64_t>(), 1000, int64_t{1} << 33U), k_million),
                         Combine::add};
  REQUIRE(range_guard(task) == RangeGuard::set_aside);
  CHECK(LargeValueMemory::nbytes(task) <= 3 * k_million);
  CHECK(can_start_early(ptx_of(plan_large_values(task, small_gpu(), {}), 90)));
}

TEST_CASE("only a set of different values on one element needs claims") {
  ScatterTask task{rows_of(DType::float32, 100, 1000, 8)};
  CHECK(Claims::are_needed(task));
  task.unique = true;
  CHECK_FALSE(Claims::are_needed(task));
  task.unique = false;
  task.space.strides[Indexing::k_list][0] = 0;
  CHECK_FALSE(Claims::are_needed(task));
}

TEST_CASE("claims take memory by the number of rows sent, and move whole words", "[nvrtc]") {
  using enum ClaimEntries;
  const auto [slots, count, length, entries] =
      GENERATE(table<int64_t, int64_t, int64_t, ClaimEntries>({
          {1000, k_million, 1, for_each_key},
          {1000, 1000, 64, for_each_key},
          {k_million, 1000, 3, hashed},
          {int64_t{1} << 33U, 30000, 64, hashed},
          {100 * k_million, k_million, 1, sorted},
          {int64_t{1} << 33U, k_million, 3, sorted},
      }));
  ScatterTask task{rows_of(DType::float32, slots, count, length)};
  task.list.dtype = length == 3 ? DType::boolean : DType::float32;
  const Claims claims(task, small_gpu());
  REQUIRE(claims.entries() == entries);
  const ScatterTask claiming = claims.as_scatter(g_memory.data());
  if (entries == sorted) {
    ptx_of(plan_sorted_scatter(claiming, SortedPass::list, {}, 0));
  } else {
    CHECK(claims.nbytes() < 33 * count);
    CHECK(has(ptx_of(entries == hashed ? plan_hashed_totals(claiming, small_gpu())
                                       : plan_scatter(claiming, small_gpu())),
              ".max.u"));
  }
  CHECK(has(ptx_of(claims.plan_winners(nullptr)), "st.global.v4") == (length == 64));
}

TEST_CASE("a sorted scatter has no atomics", "[nvrtc]") {
  const ScatterTask task{rows_of(GENERATE(DType::float16, DType::float64),
                                 GENERATE(as<int64_t>(), 1000, int64_t{1} << 33U), k_million),
                         Combine::add, true};
  CHECK(needs_sorting(task, small_gpu()));
  CHECK_FALSE(combines_atomically(ptx_of(plan_sorted_scatter(task, SortedPass::list, {}, 1))));
}

TEST_CASE("repeatable sums need no sort while shared memory holds the slots", "[nvrtc]") {
  const DType dtype = GENERATE(DType::float16, DType::float64);
  const int64_t slots = GENERATE(100, 8192, 16385);
  const ScatterTask task{rows_of(dtype, slots, k_million), Combine::add, true};
  ScratchLayout scratch;
  const KernelPlans plans = plan_repeatable_sums(task, small_gpu(), scratch);
  REQUIRE(plans.empty() == (slots == 16385));
  for (const KernelPlan& plan : plans) {
    CHECK_FALSE(combines_atomically(ptx_of(plan)));
    CHECK(std::ranges::max(plan.shared_bytes) <= small_gpu().local_mem_size);
  }
}

TEST_CASE("only long lists over large tables are grouped", "[nvrtc]") {
  const DType dtype = GENERATE(DType::int32, DType::float64);
  const auto check = [&](const auto& task, bool is_grouped) {
    ScratchLayout scratch;
    const KernelPlans plans = plan_grouped(task, small_gpu(), scratch);
    REQUIRE(plans.size() == (is_grouped ? 1 : 0));
    for (const KernelPlan& plan : plans) {
      CHECK(has(ptx_of(plan), "atom.shared"));
      CHECK(std::ranges::max(plan.shared_bytes) <= small_gpu().local_mem_size);
    }
  };
  // The longer list needs 64-bit offsets.
  const int64_t count = dtype == DType::int32 ? 10 * k_million : 2000 * k_million;
  check(GatherTask{rows_of(dtype, 10 * k_million, count)}, true);
  check(ScatterTask{rows_of(dtype, 10 * k_million, count), Combine::add}, true);
  check(GatherTask{rows_of(dtype, 10 * k_million, k_million)}, false);
  check(GatherTask{rows_of(dtype, 1000, count)}, false);
  check(GatherTask{rows_of(dtype, k_million, count, 12)}, false);
  check(ScatterTask{rows_of(DType::int16, 10 * k_million, count), Combine::add}, false);
}

TEST_CASE("many values for more slots than shared memory holds are combined by ranges", "[nvrtc]") {
  const auto plans_for = [](DType dtype, int64_t slots, int64_t count, Combine how) {
    ScratchLayout scratch;
    return plan_grouped(ScatterTask{rows_of(dtype, slots, count), how}, small_gpu(), scratch);
  };
  for (const KernelPlans& plans :
       {plans_for(DType::float32, k_million, 20 * k_million, Combine::add),
        plans_for(DType::int32, k_million, 3000 * k_million, Combine::min)}) {
    REQUIRE(plans.size() > 1);
    CHECK(has(ptx_of(plans[0]), "atom.shared"));
    CHECK(std::ranges::max(plans[0].shared_bytes) <= small_gpu().local_mem_size);
  }
  CHECK(plans_for(DType::float32, 1000, 20 * k_million, Combine::add).empty());
  CHECK(plans_for(DType::float32, 100000, 10 * k_million, Combine::add).empty());
  CHECK(plans_for(DType::float32, 100000, 20 * k_million, Combine::max).empty());
  CHECK(plans_for(DType::int64, 100000, 20 * k_million, Combine::add).empty());
}

TEST_CASE("a mask of aligned bytes is read 16 at a time", "[nvrtc]") {
  const DType dtype = GENERATE(DType::boolean, DType::float16);
  const int64_t size = GENERATE(as<int64_t>(), k_million, int64_t{1} << 33U);
  const Mask mask{{g_memory.data(), dtype}, {{size}, {{1}, {1}}}};
  const Operand output{g_memory.data(), DType::int64};
  const CompactTask values{
      .mask = mask, .values = output, .coordinate_shape = {}, .output = output};
  const CompactTask coordinates{.mask = mask, .coordinate_shape = {size / 8, 8}, .output = output};
  for (const KernelPlan& plan :
       {plan_count({mask}), plan_compact(values), plan_compact(coordinates)}) {
    CHECK(has(ptx_of(plan), "ld.global.v4") == (dtype == DType::boolean));
  }
}

TEST_CASE("the positions of runs compile", "[nvrtc]") {
  CHECK(has(ptx_of(plan_run_positions({})), "st.global"));
}

TEST_CASE("a check that follows another loads the flag, and may still start early", "[nvrtc]") {
  const DType dtype = GENERATE(DType::int8, DType::uint64);
  const bool ascends = GENERATE(false, true);
  KernelPlan plan = plan_check(
      {.values = {g_memory.data(), dtype}, .space = {{k_million}, {{1}}}, .ascends = ascends});
  const std::string plain = ptx_of(plan, 90);
  plan.spec.is_guarded = true;
  const std::string guarded = ptx_of(plan, 90);
  CHECK(has(plain, "atom.global.exch"));
  CHECK_FALSE(has(plain, "param_2"));
  CHECK(has(guarded, "param_2"));
  CHECK(can_start_early(guarded) == can_start_early(plain));
}

}  // namespace
}  // namespace weft::impl::cuda

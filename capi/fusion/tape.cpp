#include "capi/fusion/tape.hpp"

#include <algorithm>

#include "capi/fusion/planner/step_builder.hpp"
#include "capi/fusion/planner/tuning.hpp"
#include "capi/fusion/tuning.hpp"

namespace weft::impl::fusion {
namespace {

using namespace tuning;

static_assert(k_most_tape_steps < k_most_steps && k_most_tape_buffers < k_most_buffers);

// A gear hash, which forgets a step after eight more.
uint64_t context_after(uint64_t context, const Step& step) {
  constexpr uint64_t k_golden_ratio = 0x9e3779b97f4a7c15;
  const Node& last = step.program.nodes.back();
  const uint64_t form = (static_cast<uint64_t>(step.program.nodes.size()) << 24U) |
                        (static_cast<uint64_t>(step.inputs.size()) << 16U) |
                        (static_cast<uint64_t>(last.op) << 8U) | static_cast<uint64_t>(last.kind);
  return (context << 8U) + ((form + 1) * k_golden_ratio);
}

void publish(PendingUse& use) {
  use.tape_count.store(use.links.size(), std::memory_order_release);
}

// If it is linked.
void unlink(const Tape::Entry& entry, const Tape& tape) {
  const PendingUse::Link* link = entry.storage ? link_to(*entry.storage, tape) : nullptr;
  if (link == nullptr) {
    return;
  }
  PendingUse& use = entry.storage->pending();
  if (use.links.size() == 1) {
    use.clear();
  } else {
    use.links.erase(static_cast<int>(link - use.links.begin()));
    publish(use);
  }
}

}  // namespace

Tape* writer_of(const Storage& storage) {
  return storage.pending().is_written ? storage.pending().links[0].tape : nullptr;
}

bool Tape::has_room_for(int more_steps, int more_buffers) const {
  return step_count() + more_steps <= k_most_tape_steps &&
         entries.size() + more_buffers <= k_most_tape_buffers;
}

bool Tape::ends_before(const Step& next) const {
  return step_count() >= k_least_cut_steps &&
         context_after(contexts_.back(), next) <=
             *std::min_element(contexts_.end() - k_cut_window, contexts_.end());
}

int Tape::entry_of(Storage& storage) noexcept {
  const PendingUse::Link* link = link_to(storage, *this);
  return link != nullptr ? link->buffer : add_entry(storage);
}

int Tape::add_entry(Storage& storage) noexcept {
  const int number = entries.size();
  storage.pending().links.push_back({this, number});
  entries.push_back({RefPtr(storage)});
  publish(storage.pending());
  if (storage.is_shared()) {
    shared.push_back(&storage);
  }
  return number;
}

void Tape::note_written(Entry& entry) noexcept {
  entry.is_written = true;
  entry.storage->pending().is_written.store(true, std::memory_order_release);
  if (!entry.is_released) {
    ++held_results;
    pending_bytes +=
        entry.storage->is_allocated() || entry.is_broadcast ? 0 : entry.storage->nbytes();
  }
}

void Tape::note_step(const Step& step) noexcept {
  contexts_.push_back(context_after(contexts_.empty() ? 0 : contexts_.back(), step));
  if (Entry& output = entries[step.output().buffer]; !output.is_written) {
    output.is_broadcast = !output.storage->is_allocated() && broadcasts(step, [&](int buffer) {
      return entries[buffer].is_broadcast;
    });
    note_written(output);
  }
}

void Tape::append(Request& request) {
  constexpr int k_new = -1;
  const std::span<const Request::Use> uses = request.uses();
  const auto use_count = static_cast<int>(uses.size());
  const auto step_total = step_count() + static_cast<int>(request.steps().size());
  steps.reserve(step_total);
  contexts_.reserve(step_total);
  entries.reserve(entries.size() + use_count);
  SmallVector<int, 8> room;
  int* const numbers = room.extend(use_count);
  for (int use = 0; use < use_count; ++use) {
    Storage& storage = *uses[use].storage;
    const PendingUse::Link* link = link_to(storage, *this);
    numbers[use] = link != nullptr ? link->buffer : k_new;
    if (link == nullptr) {
      storage.pending().links.reserve(storage.pending().links.size() + 1);
      shared.reserve(storage.is_shared() ? shared.size() + use_count : 0);
    }
  }

  for (int use = 0; use < use_count; ++use) {
    numbers[use] = numbers[use] != k_new ? numbers[use] : add_entry(*uses[use].storage);
  }
  for (std::unique_ptr<Step>& step : request.steps()) {
    Step::each_buffer(*step, [&](int& buffer) { buffer = numbers[buffer]; });
    for (const View& input : step->inputs) {
      if (!input.is_position()) {
        Entry& entry = entries[input.buffer];
        entry.is_read = true;
        entry.is_read_anew = true;
      }
    }
    note_step(*step);
    steps.emplace_back(std::move(step));
  }
}

void Tape::take_over(Tape& other) {
  steps.reserve(step_count() + other.step_count());
  contexts_.reserve(step_count() + other.step_count());
  entries.reserve(entries.size() + other.entries.size());
  shared.reserve(shared.size() + other.entries.size());

  for (Entry& moved : other.entries) {
    Storage& storage = *moved.storage.detach();
    // The link that this frees is the room for the new one.
    auto& links = storage.pending().links;
    links.erase(static_cast<int>(link_to(storage, other) - links.begin()));
    moved.new_number = entry_of(storage);
    publish(storage.pending());
    static_cast<void>(storage.drop_reference());
    Entry& entry = entries[moved.new_number];
    entry.is_read |= moved.is_read;
    entry.is_read_anew |= moved.is_read_anew;
    entry.runs_using = moved.runs_using;
    if (moved.is_released) {
      note_released(moved.new_number);
    }
  }
  for (std::unique_ptr<Step>& step : other.steps) {
    Step::each_buffer(*step, [&](int& buffer) { buffer = other.entries[buffer].new_number; });
    note_step(*step);
    steps.push_back(std::move(step));
  }
  other.steps.truncate(0);
  other.entries.truncate(0);
}

void Tape::copy_sources(const Storage* overwritten) {
  const auto changes_after = [&](int number, int buffer) {
    const Storage& storage = *entries[buffer].storage;
    return &storage == overwritten || storage.is_shared() ||
           (entries[buffer].is_written &&
            std::any_of(steps.begin() + number + 1, steps.end(),
                        [&](const auto& later) { return later->output().buffer == buffer; }));
  };
  for (int number = 0; number < step_count(); ++number) {
    Step& step = *steps[number];
    const Entry& output = entries[step.output().buffer];
    if (!output.is_broadcast || output.storage->nbytes() < planner_tuning::k_least_kept_bytes) {
      continue;
    }
    for (View& input : step.inputs) {
      const int64_t count = input.element_count(step.shape);
      if (input.is_position() || count > element_count(step.shape) / k_least_spread ||
          step_count() == k_most_steps || entries.size() == k_most_buffers ||
          !changes_after(number, input.buffer)) {
        continue;
      }
      RefPtr<Storage> storage = Storage::unallocated(*stream, count * item_size(input.dtype));
      const uint64_t moving = ~input.repeated_axes();
      auto copy = std::make_unique<Step>();
      copy->shape = pick(step.shape, moving);
      const View dense{entries.size(), input.dtype, 0, row_major_strides(copy->shape)};
      StepBuilder builder(*copy);
      const std::array read{
          builder.read({input.buffer, input.dtype, input.offset, pick(input.strides, moving)})};
      builder.store(builder.add({.kind = NodeKind::cast, .dtype = input.dtype}, read), dense);
      steps.reserve(step_count() + 1);
      contexts_.reserve(step_count() + 1);
      entries.reserve(entries.size() + 1);

      entry_of(*storage);
      static_cast<void>(storage.detach()->drop_reference());
      entries.back().is_released = true;
      note_step(*copy);
      steps.insert(number++, std::move(copy));
      input.buffer = dense.buffer;
      input.offset = 0;
      int axis = 0;
      for (int64_t& stride : input.strides) {
        stride = stride != 0 ? dense.strides[axis++] : 0;
      }
    }
  }
}

void Tape::note_released(int buffer) noexcept {
  Entry& entry = entries[buffer];
  if (std::exchange(entry.is_released, true)) {
    return;
  }
  held_results -= entry.is_written ? 1 : 0;
  if (entry.storage->is_allocated()) {
    released_bytes += entry.storage->nbytes();
  } else if (entry.is_written && !entry.is_broadcast) {
    pending_bytes -= entry.storage->nbytes();
  }
}

void Tape::forget_counts() noexcept {
  held_results = 0;
  pending_bytes = 0;
  released_bytes = 0;
  contexts_.truncate(0);
}

void Tape::clear() noexcept {
  if (steps.empty()) {
    return;
  }
  steps.truncate(0);
  for (const Entry& entry : entries) {
    unlink(entry, *this);
  }
  shared.truncate(0);
  forget_counts();
}

int Tape::keep_only(std::span<const bool> is_kept) noexcept {
  if (std::ranges::find(is_kept, true) == is_kept.end()) {
    clear();
    return 0;
  }
  constexpr int k_unused = -1;
  for (Entry& entry : entries) {
    entry.new_number = k_unused;
  }
  int kept_steps = 0;
  for (int number = 0; number < std::ssize(is_kept); ++number) {
    if (is_kept[number]) {
      Step::each_buffer(*steps[number], [&](int buffer) { entries[buffer].new_number = 0; });
      std::swap(steps[kept_steps++], steps[number]);
    }
  }
  steps.truncate(kept_steps);

  int kept = 0;
  for (Entry& entry : entries) {
    if (entry.new_number != k_unused) {
      entry.new_number = kept++;
    } else {
      unlink(entry, *this);
    }
  }
  for (const std::unique_ptr<Step>& step : steps) {
    Step::each_buffer(*step, [&](int& buffer) { buffer = entries[buffer].new_number; });
  }
  for (Entry& entry : entries) {
    if (entry.new_number != k_unused) {
      std::swap(entry, entries[entry.new_number]);
    }
  }

  // What follows from the steps is worked out again.
  forget_counts();
  const auto is_gone = [&](const Storage* storage) { return link_to(*storage, *this) == nullptr; };
  shared.truncate(
      static_cast<int>(std::ranges::remove_if(shared, is_gone).begin() - shared.begin()));
  for (Entry& entry : std::span(entries.begin(), kept)) {
    const_cast<PendingUse::Link*>(link_to(*entry.storage, *this))->buffer = entry.new_number;
    entry.is_written = false;
    entry.is_broadcast = false;
    entry.is_read_anew = false;
    entry.is_released = !entry.storage->is_held();
    released_bytes +=
        entry.is_released && entry.storage->is_allocated() ? entry.storage->nbytes() : 0;
  }
  for (const std::unique_ptr<Step>& step : steps) {
    note_step(*step);
  }
  for (const Entry& entry : std::span(entries.begin(), kept)) {
    entry.storage->pending().is_written.store(entry.is_written, std::memory_order_release);
  }
  return kept;
}

}  // namespace weft::impl::fusion

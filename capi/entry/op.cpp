#include "capi/entry/arguments.hpp"

using namespace weft::impl;

namespace {

static_assert(static_cast<int>(Op::add) == WEFT_OP_ADD &&
              static_cast<int>(Op::bitwise_invert) == WEFT_OP_BITWISE_INVERT);
static_assert(static_cast<int>(Reduction::argmax) == WEFT_REDUCTION_ARGMAX);

bool is_known(WeftOp op) {
  return op >= 1 && op <= k_op_count;
}

}  // namespace

int32_t WeftOp_GetCount() {
  return k_op_count;
}

WeftError* WeftOp_FromName(const char* name, WeftOp* out) {
  return returning(__func__, out, [&] {
    if (const std::optional<Op> op = find_op(text_argument(name, "name"))) {
      return *op;
    }
    refuse_name(name, "op", op_names());
  });
}

const char* WeftOp_GetName(WeftOp op) {
  return is_known(op) ? info(static_cast<Op>(op)).name : nullptr;
}

int32_t WeftOp_GetArity(WeftOp op) {
  return is_known(op) ? info(static_cast<Op>(op)).arity : 0;
}

int32_t WeftReduction_GetCount() {
  return k_reduction_names.size();
}

WeftError* WeftReduction_FromName(const char* name, WeftReduction* out) {
  return returning(__func__, out, [&] {
    const auto* found = std::ranges::find(k_reduction_names, text_argument(name, "name"));
    if (found == k_reduction_names.end()) {
      refuse_name(name, "reduction", k_reduction_names);
    }
    return found - k_reduction_names.begin() + 1;
  });
}

const char* WeftReduction_GetName(WeftReduction reduction) {
  const bool is_listed = reduction >= 1 && reduction <= WeftReduction_GetCount();
  return is_listed ? k_reduction_names[reduction - 1].data() : nullptr;
}

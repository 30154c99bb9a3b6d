// AllReduce. Where the backend cannot reduce by Weft's rules, it only moves the elements, and
// Weft's own reduction folds them.

#include "capi/ops/comm/comm.hpp"
#include "capi/ops/comm/comm_call.hpp"
#include "capi/ops/comm/tuning.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/reduce/folding.hpp"

namespace weft::impl {
namespace {

using namespace comm_tuning;

// Reduces a 2-d array that has a row from each rank.
Array fold_rows(const Array& rows, ReduceRequest request, const Array* into) {
  static constexpr std::array<int32_t, 1> k_first_axis{0};
  request.axes = k_first_axis;
  request.keep_dims = false;
  Computation computation;
  return reduce(computation, computation.input(rows, "x"), request, into);
}

// The fold, if the backend can do the whole of the request. NCCL takes sums, products, minima and
// maxima of 8-, 32- and 64-bit integers whose dtype stays the same, and of float32 and float64 only
// sums between two ranks.
std::optional<Fold> backend_fold(const Comm& comm, const ReduceRequest& request, DType from,
                                 DType result) {
  constexpr std::array<std::pair<Reduction, Fold>, 4> k_plain{{{Reduction::sum, Fold::sum},
                                                               {Reduction::prod, Fold::prod},
                                                               {Reduction::min, Fold::min},
                                                               {Reduction::max, Fold::max}}};
  // A backend's plain partial results could overflow where the whole does not.
  if (!is_integral(from) && comm.size() > 2) {
    return std::nullopt;
  }
  for (const auto& [reduction, fold] : k_plain) {
    if (reduction == request.reduction && from == result && !request.skip_nan &&
        comm.communicator()->can_reduce(fold, from)) {
      return fold;
    }
  }
  return std::nullopt;
}

// The 1-d arrays of one reduction.
struct Reducing {
  const Comm& comm;
  const CommCall& call;
  const ReduceRequest& request;
  Array source;
  Array target;

  void by_gathering() const {
    const Array rows = Array::empty(call.stream(), source.dtype, {comm.size(), source.size()});
    call.run(CommTask::AllGather{block_of(source), rows.data()}, &source, &rows);
    fold_rows(rows, request, &target);
  }

  // Reduce-scatter, then all-gather: each rank folds one share, and sends the others the result.
  void by_shares() const {
    const Array own = share(target, comm.rank());
    const Array rows = Array::empty(call.stream(), source.dtype, {comm.size(), own.size()});
    CommTask::Exchange scatter;
    CommTask::Exchange gather;
    for (int peer = 0; peer < comm.size(); ++peer) {
      add_message(scatter.sends, peer, share(source, peer));
      add_message(scatter.receives, peer, narrow(rows, 0, peer, 1));
      if (peer != comm.rank()) {
        add_message(gather.sends, peer, own);
        add_message(gather.receives, peer, share(target, peer));
      }
    }
    call.run(std::move(scatter), &source, &rows);
    fold_rows(rows, request, &own);
    call.run(std::move(gather), nullptr, &target);
  }

  [[nodiscard]] Array share(const Array& array, int rank) const {
    const int64_t longest = ceil_divide(array.size(), comm.size());
    const int64_t first = std::min(longest * rank, array.size());
    return narrow(array, 0, first, std::min(longest, array.size() - first));
  }
};

}  // namespace

Array all_reduce(const Comm& comm, const Array& x, const ReduceRequest& request,
                 const Array* into) {
  const CommCall call(comm, &x, into);
  // Reducing no columns checks the request and finds the dtype, with no work on the device.
  const DType dtype =
      fold_rows(Array::empty(call.stream(), x.dtype, {comm.size(), 0}), request, nullptr).dtype;
  check_holds_result(into, request.reduction, comm.size());
  const Array source = call.packed(x);
  const Array target =
      call.landing(dtype, request.keep_dims ? with_first_axis(1, x.shape) : x.shape, &source,
                   CommCall::InPlace::allowed);
  if (x.size() == 0) {
    return call.deliver(target);
  }

  if (const std::optional<Fold> fold = backend_fold(comm, request, x.dtype, dtype)) {
    call.run(CommTask::AllReduce{block_of(source), target.data(), dtype, *fold}, &source, &target);
    return call.deliver(target);
  }
  const Reducing reducing{comm, call, request, reshape(source, {-1}), reshape(target, {-1})};
  if (x.nbytes() <= k_most_gathered_bytes / comm.size()) {
    reducing.by_gathering();
  } else {
    reducing.by_shares();
  }
  return call.deliver(target);
}

}  // namespace weft::impl

#include "kernels/cuda/launch/kept_plan.hpp"

namespace weft::impl::cuda {

KeptPlan::KeptPlan(const KernelPlan& plan)
    : kernel_(*plan.spec.kernel),
      key_(plan.spec.digest()),
      sizes_(plan),
      blank_(plan.parameters),
      words_(blank_.words().begin(), blank_.words().end()) {
  blank_.words().truncate(0);
  for (const Node& node : plan.spec.program->nodes) {
    if (node.has_parameter()) {
      takes_two_words_.push_back(uniform_words(node) == 2);
    }
  }
}

// The words are those of ParameterList::add_operands.
ParameterList KeptPlan::parameters(const TaskArguments& arguments) const {
  ParameterList list = blank_;
  uint64_t* word = list.words().extend(static_cast<int>(words_.size()));
  std::ranges::copy(words_, word);
  word = std::ranges::copy(arguments.operands, word).out;
  for (int number = 0; number < takes_two_words_.size(); ++number) {
    *word++ = low_word(arguments.parameters[number]);
    if (takes_two_words_[number]) {
      *word++ = high_word(arguments.parameters[number]);
    }
  }
  return list;
}

}  // namespace weft::impl::cuda

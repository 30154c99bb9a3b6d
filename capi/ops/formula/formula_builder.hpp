#pragma once

#include <cstddef>
#include <unordered_map>

#include "capi/ops/formula/formula.hpp"

namespace weft::impl {

// Collects a formula's terms, each only once.
class FormulaBuilder {
 public:
  // The number of the term, or of an earlier one that differs only in its column.
  int add(const Term& term);

  // Leaves out the terms that `result` does not need.
  [[nodiscard]] Formula finish(int result) const;

 private:
  struct MeaningHash {
    size_t operator()(const Term& term) const;
  };
  struct SameMeaning {
    bool operator()(const Term& a, const Term& b) const;
  };

  Formula formula_;
  std::unordered_map<Term, int, MeaningHash, SameMeaning> numbers_;
};

}  // namespace weft::impl

// Writes a Program one statement at a time. Each also runs on the CPU as it is written, which tells
// the shapes and dtypes of results. One that is refused throws, and is left out.
#pragma once

#include <memory>
#include <set>
#include <utility>

#include "tests/api/fusion/program.hpp"

namespace weft::test {

/** A variable of the program, or a number. */
struct Value {
  int variable = -1;
  Array number{};
  std::string text;

  [[nodiscard]] bool is_number() const { return number.has_value(); }
  [[nodiscard]] const Array& in(Machine& machine) const {
    return is_number() ? number : machine.variables[variable];
  }
};

inline std::ostream& operator<<(std::ostream& out, const Value& value) {
  return out << value.text;
}

template <class Number>
Value number(Number value) {
  return {.number = weak_scalar(value), .text = text_of(std::showpoint, value)};
}

using Values = std::vector<Value>;
using Arrays = std::vector<Array>;

/** A call in both its forms. */
struct Call {
  std::string function;
  Values operands;
  std::function<Array(const Arrays&)> make;
  std::function<void(const Arrays&, const Array&)> into;
  std::string options{};

  [[nodiscard]] std::string text() const {
    std::string list;
    for (const Value& operand : operands) {
      list += text_of(list.empty() ? "" : ", ", operand);
    }
    return text_of(function, '(', list, options, ')');
  }

  [[nodiscard]] Arrays operands_in(Machine& machine) const {
    Arrays arrays;
    for (const Value& operand : operands) {
      arrays.push_back(operand.in(machine));
    }
    return arrays;
  }
};

inline Call call_of(Op op, const Values& operands) {
  return {
      name(op), operands,
      [op](const Arrays& x) { return x.size() == 1 ? unary(op, x[0]) : binary(op, x[0], x[1]); },
      [op](const Arrays& x, const Array& into) {
        x.size() == 1 ? unary_into(op, x[0], into) : binary_into(op, x[0], x[1], into);
      }};
}

inline Call cast_of(const Value& operand, DType dtype) {
  return {"cast",
          {operand},
          [dtype](const Arrays& x) { return x[0].cast(dtype); },
          [](const Arrays& x, const Array& into) { into.assign(x[0]); },
          text_of(", ", dtype)};
}

inline Call where_of(const Values& operands) {
  return {"where", operands, [](const Arrays& x) { return where(x[0], x[1], x[2]); },
          [](const Arrays& x, const Array& into) { where_into(x[0], x[1], x[2], into); }};
}

inline Call clip_of(const Values& operands) {
  return {"clip", operands, [](const Arrays& x) { return clip(x[0], x[1], x[2]); },
          [](const Arrays& x, const Array& into) { clip_into(x[0], x[1], x[2], into); }};
}

/** Of a formula in `a`, `b` and `c`. */
inline Call call_of(const Expr& formula, const Values& operands) {
  return {text_of('"', formula.text(), '"'), operands,
          [formula](const Arrays& x) { return formula.eval(x); },
          [formula](const Arrays& x, const Array& into) { formula.eval_into(x, into); }};
}

/** Of a formula's values if there is one, and else of the only operand. */
inline Call call_of(Reduction reduction, const Expr& formula, const Values& operands,
                    const IntList<std::int32_t>& axes, const ReduceOptions& options) {
  const WeftReduceOptions& fields = *options.get();
  return {text_of(name(reduction), formula.has_value() ? " of \"" + formula.text() + '"' : ""),
          operands,
          [=](const Arrays& x) {
            return formula.has_value() ? formula.reduce(reduction, x, axes, options)
                                       : reduce(reduction, x[0], axes, options);
          },
          [=](const Arrays& x, const Array& into) {
            formula.has_value() ? formula.reduce_into(reduction, x, into, axes, options)
                                : reduce_into(reduction, x[0], into, axes, options);
          },
          text_of(", axes=", axes, (fields.flags & WEFT_REDUCE_KEEP_DIMS) != 0 ? ", keep_dims" : "",
                  (fields.flags & WEFT_REDUCE_SKIP_NAN) != 0 ? ", skip_nan" : "",
                  fields.correction != 0 ? text_of(", correction=", fields.correction) : "",
                  fields.dtype != 0 ? text_of(", ", static_cast<DType>(fields.dtype)) : "")};
}

class Script {
 public:
  [[nodiscard]] const Program& program() const { return program_; }
  /** The variables that have not been released, the oldest first. */
  [[nodiscard]] const Values& live() const { return live_; }
  [[nodiscard]] bool is_capturing() const { return machine_.streams[0].is_capturing(); }
  const Array& array(const Value& value) { return value.in(machine_); }

  void add(std::string text, std::function<void(Machine&)> run) {
    run(machine_);
    program_.push_back({std::move(text), std::move(run)});
  }

  Value define(const std::string& text, const std::function<Array(Machine&)>& make) {
    Value value{.variable = variable_count_, .text = text_of('v', variable_count_)};
    add(text_of(value, " = ", text), [make, variable = value.variable](Machine& machine) {
      machine.variables[variable] = make(machine);
    });
    program_.back().text += text_of("  # ", array(value).dtype(), ' ', array(value).shape());
    ++variable_count_;
    live_.push_back(value);
    return value;
  }

  Value define(const Call& call) {
    return define(call.text(),
                  [call](Machine& machine) { return call.make(call.operands_in(machine)); });
  }

  void store(const Call& call, const Value& into) {
    add(text_of(into, "[...] = ", call.text()),
        [=](Machine& machine) { call.into(call.operands_in(machine), into.in(machine)); });
  }

  Value upload(std::vector<unsigned char> elements, DType dtype, const Shape& shape,
               const std::string& remark) {
    const auto bytes = std::make_shared<std::vector<unsigned char>>(std::move(elements));
    return define("upload(" + remark + ')', [=](Machine& machine) {
      // A capture takes its constants from another stream.
      const Stream& stream = machine.streams[0];
      return from_host(stream.is_capturing() ? machine.streams[1] : stream, bytes->data(),
                       bytes->size(), shape, dtype)
          .on(stream);
    });
  }

  Value view(const Value& base, const std::string& text,
             const std::function<Array(const Array&)>& make) {
    Value value =
        define(text_of(base, '.', text), [=](Machine& machine) { return make(base.in(machine)); });
    if (frozen_.contains(base.variable)) {
      freeze(value);
    }
    return value;
  }

  Value slice(const Value& base, int axis, std::int64_t first, std::int64_t count,
              std::int64_t step) {
    const std::int64_t stop = first + (count * step);
    const Slice range(first, stop >= 0 ? Slice::Bound(stop) : Slice::Bound(), step);
    return view(
        base,
        text_of("slice(", axis, ", ", first, ':', stop >= 0 ? text_of(stop) : "", ':', step, ')'),
        [=](const Array& x) { return x.slice(axis, range); });
  }

  Value permute(const Value& base, const IntList<std::int32_t>& axes) {
    return view(base, text_of("permute", axes), [=](const Array& x) { return x.permute(axes); });
  }

  Value reshape(const Value& base, const Shape& shape) {
    return view(base, text_of("reshape", shape), [=](const Array& x) { return x.reshape(shape); });
  }

  Value expand_dims(const Value& base, int axis) {
    return view(base, text_of("expand_dims(", axis, ')'),
                [=](const Array& x) { return x.expand_dims(axis); });
  }

  void read(const Value& value) {
    add(text_of("read ", value), [value](Machine& machine) { machine.read(value.variable); });
  }

  /** Does nothing for a number, or a second time. */
  void release(const Value& value) {
    const int variable = value.variable;
    if (std::erase_if(live_, [&](const Value& other) { return other.variable == variable; }) > 0) {
      add(text_of("del ", value),
          [variable](Machine& machine) { machine.variables.erase(variable); });
    }
  }

  /** Keeps a variable and its later views from being destinations. */
  void freeze(const Value& value) { frozen_.insert(value.variable); }

  bool is_writable(const Value& value) {
    return !array(value).is_read_only() && !frozen_.contains(value.variable);
  }

 private:
  Machine machine_{Device::cpu(), WEFT_FUSION_OFF};
  Program program_;
  Values live_;
  std::set<int> frozen_;
  int variable_count_ = 0;
};

}  // namespace weft::test

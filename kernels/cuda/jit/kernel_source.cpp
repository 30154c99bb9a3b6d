#include "kernels/cuda/jit/kernel_source.hpp"

#include <bitset>

#include "kernels/common/tasks/random.hpp"
#include "kernels/support/error.hpp"
#include "kernels/support/text.hpp"

namespace weft::impl::cuda {
namespace {

// For programmatic dependent launch, from compute capability 9.0, every kernel opens with this. It
// waits until the kernel before it on the stream has ended and its writes can be seen.
constexpr std::string_view k_wait_for_last_kernel = "griddepcontrol.wait";

// The time to compile grows faster than the length of inlined code, so a heavier program calls its
// long ops instead.
constexpr int k_most_inlined_weight = 512;

constexpr int k_most_parameter_words = 32764 / 8;

constexpr std::array k_fold_names{"Sum", "Prod", "Min",    "Max",   "Mean",
                                  "Var", "Std",  "ArgMin", "ArgMax"};

const char* truth(bool value) {
  return value ? "true" : "false";
}

std::string fold_type(Fold fold, DType dtype, bool skip_nan) {
  return text_of("scalar::", k_fold_names[static_cast<size_t>(fold)], '<', info(dtype).cpp_name,
                 ", ", truth(skip_nan), '>');
}

// Whether a node's code is long enough to be worth a call.
bool is_long(const Program& program, const Node& node) {
  return node.kind == NodeKind::apply && weight_of(program, node) > 1;
}

std::string distribution_type(const Node& node) {
  constexpr std::array k_names{"Uniform", "Normal", "Integers"};
  const char* type = info(node.dtype).cpp_name;
  return text_of("scalar::", k_names[static_cast<size_t>(node.distribution)], '<',
                 is_integral(node.dtype) ? text_of("scalar::Bits<", type, '>') : type, ", ",
                 info(Draw::of(node).working).cpp_name, '>');
}

// Headers that are slow to parse, and that most kernels do without.
std::string includes_of(const KernelSpec& spec) {
  const std::span<const Node> nodes =
      spec.program != nullptr ? spec.program->nodes : std::span<const Node>();
  const auto has = [&](NodeKind kind) { return std::ranges::count(nodes, kind, &Node::kind) > 0; };
  const bool has_complex =
      std::ranges::any_of(nodes, is_complex, &Node::dtype) ||
      std::ranges::any_of(spec.types, is_complex, &KernelSpec::Setting<DType>::value);
  const bool folds = spec.fold || spec.folds || has(NodeKind::fold_list);
  std::string source = has(NodeKind::draw) ? "#define WEFT_ELEMENTS_SHARE_BLOCKS\n" : "";
  const auto include_if = [&](bool is_needed, const char* name) {
    source += is_needed ? text_of("#include \"kernels/scalar/", name, "\"\n") : "";
  };
  include_if(has_complex, "complex_functions.hpp");
  include_if(has_complex && folds, "complex_folds.hpp");
  include_if(has(NodeKind::fold_list), "fold_list.hpp");
  include_if(has(NodeKind::draw), "distributions.hpp");
  return source;
}

// `word` is the node's first among the uniforms.
std::string expression_of(const Program& program, int index, int word, bool calls) {
  const Node& node = program.nodes[index];
  const char* type = info(node.dtype).cpp_name;
  const auto argument = [&](int i) { return text_of("v", node.arguments[i]); };
  const auto from_words = [&](const std::string& low, const std::string& high) {
    return text_of("scalar::from_word<", type, ">(",
                   takes_two_words(node.dtype) ? text_of("join_words(", low, ", ", high, ")") : low,
                   ")");
  };
  switch (node.kind) {
    case NodeKind::input:
      return text_of("scalar::from_word<", type, ">(inputs[", node.input, "])");
    case NodeKind::uniform:
    case NodeKind::fold:
      return from_words(text_of("uniforms[", word, "]"), text_of("uniforms[", word + 1, "]"));
    case NodeKind::constant:
      return from_words(text_of(low_word(node.bits), "UL"), text_of(high_word(node.bits), "UL"));
    case NodeKind::cast:
      return node.dtype == DType::boolean ? text_of("scalar::truth(", argument(0), ")")
                                          : text_of("scalar::cast<", type, ">(", argument(0), ")");
    case NodeKind::select:
      return text_of(argument(0), " != 0 ? ", argument(1), " : ", argument(2));
    case NodeKind::draw:
      return text_of("scalar::drawn_element<", distribution_type(node), ">(", argument(0), ", ",
                     argument(1), ", {", argument(2), ", {uniforms[", word, "], uniforms[",
                     word + 1, "]}})");
    case NodeKind::fold_list:
      return text_of("scalar::cast<", type, ">(scalar::fold_list<",
                     fold_type(node.fold, program.folded_dtype(node), node.skip_nan), ", ",
                     node.argument_count(), ">(list", index,
                     ", scalar::from_word<double>(uniforms[", word, "])))");
    case NodeKind::apply:
      break;
  }
  return text_of(calls && is_long(program, node) ? "call_" : "scalar::", node.op, "(", argument(0),
                 node.argument_count() == 2 ? ", " + argument(1) : "", ")");
}

std::string list_definition(const Program& program, int index) {
  const Node& node = program.nodes[index];
  std::string items;
  for (const int argument : program.arguments_of(node)) {
    items += text_of(items.empty() ? "v" : ", v", argument);
  }
  return text_of("    const ", info(program.folded_dtype(node)).cpp_name, " list", index, "[] = {",
                 items, "};\n");
}

// Functions that are not inlined, for the program's long ops.
std::string calls_source(const Program& program) {
  std::string source;
  std::bitset<k_op_count + 1> is_defined;
  for (const Node& node : program.nodes) {
    if (is_long(program, node) && !is_defined[static_cast<size_t>(node.op)]) {
      is_defined.set(static_cast<size_t>(node.op));
      source +=
          text_of("  template <class T, class... Rest> static __noinline__ auto call_", node.op,
                  "(T first, Rest... rest) { return scalar::", node.op, "(first, rest...); }\n");
    }
  }
  return source;
}

std::string constant_source(std::string_view name, int value) {
  return text_of("  static constexpr int k_", name, " = ", value, ";\n");
}

std::string program_source(const Program& program) {
  const bool calls = weight_of(program) > k_most_inlined_weight;
  std::string body;
  int words = 0;
  int widest = 1;
  for (int index = 0; index < program.nodes.size(); ++index) {
    const Node& node = program.nodes[index];
    widest = std::max(widest, item_size(node.dtype));
    if (node.kind == NodeKind::fold_list) {
      body += list_definition(program, index);
    }
    body += text_of("    [[maybe_unused]] const ", info(node.dtype).cpp_name, " v", index, " = ",
                    expression_of(program, index, words, calls), ";\n");
    words += uniform_words(node);
  }
  for (int result = 0; result < program.results.size(); ++result) {
    body +=
        text_of("    results[", result, "] = scalar::to_word(v", program.results[result], ");\n");
  }
  return text_of("  using Value = ", info(program.result_dtype()).cpp_name, ";\n",
                 "  using ElementWord = scalar::WordFor<", widest, ">;\n",
                 constant_source("uniform_words", words),
                 constant_source("result_count", program.results.size()),
                 calls ? calls_source(program) : "",
                 "  static WEFT_DEVICE_FUNCTION void compute(const ElementWord* inputs, ",
                 "const uint64_t* uniforms, ElementWord* results) {\n", body, "  }\n");
}

int folded_node(const Program& program, const FoldSpec& fold) {
  const int argument = program.nodes[fold.node].arguments[0];
  return fold.is_narrow ? program.nodes[argument].arguments[0] : argument;
}

std::string program_with_folds_source(const Program& program, std::span<const FoldSpec> folds) {
  Program extended = program;
  std::string forms;
  for (int number = 0; number < std::ssize(folds); ++number) {
    const FoldSpec& fold = folds[number];
    const Node& node = program.nodes[fold.node];
    const int folded = folded_node(program, fold);
    int word = 0;
    for (int earlier = 0; earlier < fold.node; ++earlier) {
      word += uniform_words(program.nodes[earlier]);
    }
    forms += text_of(number > 0 ? ", " : "", "FoldForm<", number, ", ",
                     fold_type(node.fold, program.folded_dtype(node), node.skip_nan), ", ",
                     info(program.nodes[folded].dtype).cpp_name, ", ", info(node.dtype).cpp_name,
                     ", ", extended.results.size(), ", ", word, ", ", fold.operand, ", ",
                     int{fold.stage}, ", ", truth(fold.stays_in_range), ", ",
                     truth(fold.tries_plain), ", ", truth(fold.is_narrow), '>');
    extended.results.push_back(folded);
  }
  return text_of(program_source(extended), "  using Folds = FoldList<", forms, ">;\n");
}

// The operands from number `first`, one for each reading.
std::string list_source(const Operands& operands, int first, std::span<const Reading> readings,
                        std::span<const Window> windows) {
  std::string source = "OperandList<";
  for (int i = 0; i < std::ssize(readings); ++i) {
    source += text_of(i > 0 ? ", " : "", "OperandForm<", first + i, ", ",
                      item_size(operands[first + i].dtype), ", Reading(",
                      static_cast<int>(readings[i]), ")");
    if (first + i < std::ssize(windows)) {
      const Window window = windows[first + i];
      source += text_of(", ", int{window.source}, ", ", int{window.offset}, ", ", int{window.span});
    }
    source += '>';
  }
  return source + '>';
}

std::string operands_source(const KernelSpec& spec) {
  const Operands& operands = *spec.operands;
  return text_of("  using Inputs = ", list_source(operands, 0, spec.readings, spec.windows), ";\n",
                 "  using Outputs = ",
                 list_source(operands, operands.output_number(), spec.writings, spec.windows),
                 ";\n", constant_source("inputs", operands.input_count()),
                 constant_source("first_output", operands.output_number()),
                 constant_source("operands", operands.size()));
}

std::string config_source(const KernelSpec& spec) {
  std::string source = "struct Config {\n";
  source += text_of("  using Index = ", spec.wide_index ? "int64_t" : "int32_t", ";\n");
  source += constant_source("block_size", spec.block_size);
  for (const auto& [name, value] : spec.settings) {
    source += constant_source(name, value);
  }
  for (const auto& [name, dtype] : spec.types) {
    source += text_of("  using ", name, " = ", info(dtype).cpp_name, ";\n");
  }
  if (spec.program != nullptr && spec.folds) {
    source += program_with_folds_source(*spec.program, *spec.folds);
  } else if (spec.program != nullptr) {
    const Program& program = *spec.program;
    source +=
        program_source(spec.fold_casts ? program.giving(program.result().arguments[0]) : program);
  }
  if (spec.operands != nullptr) {
    source += operands_source(spec);
  }
  if (spec.fold) {
    const DType values =
        spec.program != nullptr ? spec.program->result_dtype() : spec.types[0].value;
    source += text_of("  using Fold = ", fold_type(*spec.fold, values, spec.skip_nan),
                      ";\n  static constexpr bool k_fold_casts = ", truth(spec.fold_casts), ";\n");
  }
  return source + "};\n";
}

}  // namespace

Digest KernelSpec::digest() const {
  const auto bytes = [](auto... small) {
    uint64_t word = 0;
    ((word = (word << 8U) | static_cast<uint8_t>(small)), ...);
    return word;
  };
  Hasher hasher;
  if (program != nullptr) {
    program->add_to(hasher);
  }
  hasher.add(reinterpret_cast<uintptr_t>(kernel));
  hasher.add(bytes(wide_index, fold.has_value(), fold.value_or(Fold::sum), skip_nan, least_blocks,
                   readings.size(), settings.size(), types.size()));
  hasher.add(bytes(fold_casts, is_guarded, block_size >> 8, block_size, writings.size()));
  if (operands != nullptr) {
    hasher.add(operands->size()).add(operands->input_count()).add(operands->output_count());
    for (int input = 0; input < readings.size(); ++input) {
      hasher.add(bytes(readings[input], (*operands)[input].dtype));
    }
    for (int output = 0; output < writings.size(); ++output) {
      hasher.add(bytes(writings[output], item_size(operands->output(output).dtype)));
    }
  }
  for (const Window& window : windows) {
    hasher.add(bytes(window.source, window.offset, window.span));
  }
  if (folds) {
    for (const FoldSpec& each : *folds) {
      hasher.add(bytes(each.stays_in_range, each.tries_plain, each.is_narrow));
    }
  }
  for (const auto& setting : settings) {
    hasher.add(setting.value);
  }
  for (const auto& type : types) {
    hasher.add(bytes(type.value));
  }
  return hasher.digest();
}

std::string entry_name(const KernelTemplate& kernel, int pass) {
  return text_of("weft_", kernel.class_name, "_", kernel.passes[pass]);
}

bool can_start_early(std::string_view ptx) {
  // The assembler takes read-only loads for constants, and may move them above the wait.
  return ptx.find(k_wait_for_last_kernel) != std::string_view::npos &&
         ptx.find("ld.global.nc") == std::string_view::npos;
}

CompileRequest compile_request(const KernelPlan& plan, int architecture,
                               std::optional<int> only_pass) {
  const KernelSpec& spec = plan.spec;
  const int parameter_words = plan.parameters.word_count();
  if (const int guard_words = spec.is_guarded ? 2 : 0;
      parameter_words + guard_words > k_most_parameter_words) {
    fail(ErrorCode::unsupported, "the operands' strides and scalars take ", parameter_words * 8,
         " bytes, and a kernel can be given ", k_most_parameter_words * 8, "; split the formula");
  }
  const KernelTemplate& known = *spec.kernel;
  const std::string kernel =
      text_of(config_source(spec), "using Kernel = ", known.class_name, "<Config>;\n");
  std::string source = text_of(includes_of(spec), "#include \"", known.header, "\"\n",
                               "namespace weft::impl::cuda::device {\n", kernel,
                               "static_assert(sizeof(Kernel) == 8 * ", parameter_words, ");\n");
  // Compute capability 7.5 holds fewer threads than any later one, and warns if asked for more.
  const int least_blocks =
      architecture < 80 ? std::min(spec.least_blocks, 1024 / spec.block_size) : spec.least_blocks;
  const std::string bounds =
      least_blocks > 0 ? text_of(spec.block_size, ", ", least_blocks) : text_of(spec.block_size);
  std::string parameters = "const __grid_constant__ Kernel kernel";
  std::string opening = architecture >= 90 ? text_of("  asm volatile(\"", k_wait_for_last_kernel,
                                                     ";\" ::: \"memory\");\n")
                                           : "";
  if (spec.is_guarded) {
    parameters += ", const uint64_t* flag, uint64_t ticket";
    opening += "  if (*flag == ticket) return;\n";
  }
  for (int pass = 0; pass < k_most_passes; ++pass) {
    if (known.passes[pass] != nullptr && only_pass.value_or(pass) == pass) {
      source += text_of("extern \"C\" __global__ void __launch_bounds__(", bounds, ") ",
                        entry_name(known, pass), "(", parameters, ") {\n", opening, "  kernel.",
                        known.passes[pass], "();\n}\n");
    }
  }
  source += "}\n";

  CompileRequest request;
  request.source = {text_of("weft_", known.name, ".cu"), source};
  request.architecture = architecture;
  request.options = {
      "--fmad=false",  // a*b + c must round as separate calls do, and as the CPU does
      "--device-as-default-execution-space",  // for lambdas
      "--device-int128",                      // for elements of 16 bytes
      "--minimal",                            // fewer built-in declarations to parse
  };
  return request;
}

}  // namespace weft::impl::cuda

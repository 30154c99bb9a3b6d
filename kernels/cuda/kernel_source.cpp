#include "kernels/cuda/kernel_source.hpp"

#include "kernels/common/text.hpp"

namespace weft::impl::cuda {
namespace {

struct TemplateInfo {
  const char* name;  // of its header too
  const char* class_name;
  std::array<const char*, k_most_passes> passes;
};

constexpr std::array k_templates{
    TemplateInfo{"elementwise", "Elementwise", {"run"}},
    TemplateInfo{"transposing", "Transposing", {"run"}},
    TemplateInfo{"adjacent_in_place", "AdjacentInPlace", {"save_rows", "run"}},
    TemplateInfo{"fold_rows", "FoldRows", {"run", "merge_parts"}},
    TemplateInfo{"fold_columns", "FoldColumns", {"run", "merge_parts"}},
};
constexpr std::array k_reading_names{"aligned",   "shifted",  "repeated",
                                     "scattered", "position", "transposed"};
constexpr std::array k_fold_names{"Sum", "Prod", "Min",    "Max",   "Mean",
                                  "Var", "Std",  "ArgMin", "ArgMax"};

template <class Table, class Enum>
const auto& row_of(const Table& table, Enum value) {
  return table[static_cast<size_t>(value)];
}

std::string expression_of(const Node& node, int& uniforms_used) {
  const char* type = info(node.dtype).cpp_name;
  const auto argument = [&](int i) { return text_of("v", node.arguments[i]); };
  switch (node.kind) {
    case NodeKind::input:
      return text_of("scalar::from_word<", type, ">(inputs[", node.bits, "])");
    case NodeKind::uniform:
      return text_of("scalar::from_word<", type, ">(uniforms[", uniforms_used++, "])");
    case NodeKind::constant:
      return text_of("scalar::from_word<", type, ">(", node.bits, "UL)");
    case NodeKind::cast:
      return node.dtype == DType::boolean ? text_of("scalar::truth(", argument(0), ")")
                                          : text_of("scalar::cast<", type, ">(", argument(0), ")");
    case NodeKind::select:
      return text_of(argument(0), " != 0 ? ", argument(1), " : ", argument(2));
    default:
      return text_of("scalar::", node.op, "(", argument(0),
                     node.argument_count() == 2 ? ", " + argument(1) : "", ")");
  }
}

std::string program_source(const Program& program) {
  std::string source =
      "  static WEFT_DEVICE_FUNCTION Value apply(const uint64_t* inputs, const uint64_t* uniforms) "
      "{\n";
  int uniforms = 0;
  for (int index = 0; index < program.nodes.size(); ++index) {
    const Node& node = program.nodes[index];
    source += text_of("    [[maybe_unused]] const ", info(node.dtype).cpp_name, " v", index, " = ",
                      expression_of(node, uniforms), ";\n");
  }
  return source + text_of("    return v", program.result,
                          ";\n  }\n  static constexpr int k_uniforms = ", uniforms, ";\n");
}

std::string config_source(const KernelSpec& spec) {
  const int inputs = spec.readings.size();
  std::string source = "struct Config {\n";
  source += text_of("  using Index = ", spec.wide_index ? "int64_t" : "int32_t", ";\n");
  source += text_of("  using Value = ", info(spec.program->result_dtype()).cpp_name, ";\n");
  source += text_of("  using Output = ", info(spec.operands[inputs].dtype).cpp_name, ";\n");
  if (spec.kernel == KernelTemplate::fold_rows || spec.kernel == KernelTemplate::fold_columns) {
    source += text_of("  using Fold = scalar::", row_of(k_fold_names, spec.fold), "<Value, ",
                      spec.skip_nan ? "true" : "false", ">;\n");
  }
  source += "  using Inputs = InputList<";
  for (int input = 0; input < inputs; ++input) {
    source +=
        text_of(input > 0 ? ", " : "", "Input<", input, ", ", item_size(spec.operands[input].dtype),
                ", Reading::", row_of(k_reading_names, spec.readings[input]), ">");
  }
  source += text_of(">;\n  static constexpr int k_inputs = ", inputs, ";\n");
  for (const auto& [name, value] : spec.settings) {
    source += text_of("  static constexpr int k_", name, " = ", value, ";\n");
  }
  return source + program_source(*spec.program) + "};\n";
}

}  // namespace

Digest KernelSpec::digest() const {
  Digest digest = program->digest();
  const auto bytes = [](auto... small) {
    uint64_t word = 0;
    ((word = (word << 8U) | static_cast<uint8_t>(small)), ...);
    return word;
  };
  digest.add(
      bytes(kernel, wide_index, fold, skip_nan, readings.size(), operands[readings.size()].dtype));
  for (int input = 0; input < readings.size(); ++input) {
    digest.add(bytes(readings[input], operands[input].dtype));
  }
  for (const Setting& setting : settings) {
    digest.add(setting.value);
  }
  return digest;
}

std::vector<std::string> entry_names(KernelTemplate kernel) {
  const TemplateInfo& known = row_of(k_templates, kernel);
  std::vector<std::string> names;
  for (const char* pass : known.passes) {
    if (pass != nullptr) {
      names.push_back(text_of("weft_", known.name, "_", pass));
    }
  }
  return names;
}

CompileRequest compile_request(const KernelSpec& spec, int parameter_words, int architecture) {
  const TemplateInfo& known = row_of(k_templates, spec.kernel);
  std::string source = text_of("#include \"kernels/cuda/device/", known.name, ".cuh\"\n",
                               "namespace weft::impl::device {\n", config_source(spec),
                               "using Kernel = ", known.class_name, "<Config>;\n",
                               "static_assert(sizeof(Kernel) == 8 * ", parameter_words, ");\n");
  const std::vector<std::string> names = entry_names(spec.kernel);
  for (size_t pass = 0; pass < names.size(); ++pass) {
    source += text_of("extern \"C\" __global__ void __launch_bounds__(k_block_size) ", names[pass],
                      "(const __grid_constant__ Kernel kernel) {\n  kernel.", known.passes[pass],
                      "();\n}\n");
  }
  source += "}\n";

  CompileRequest request;
  request.source = {text_of("weft_", known.name, ".cu"), source};
  request.architecture = architecture;
  request.options = {
      "--fmad=false",  // a*b + c must round as separate calls do, and as the CPU does
      "--device-as-default-execution-space",  // for lambdas
      "--minimal",                            // fewer built-in declarations to parse
  };
  return request;
}

}  // namespace weft::impl::cuda

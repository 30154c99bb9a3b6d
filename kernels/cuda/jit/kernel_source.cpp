#include "kernels/cuda/jit/kernel_source.hpp"

#include "kernels/support/text.hpp"

namespace weft::impl::cuda {
namespace {

constexpr std::string_view k_wait_for_last_kernel = "griddepcontrol.wait";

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
  const ProgramText text = program_text(program, [](const Node& node) {
    return text_of("scalar::from_word<", info(node.dtype).cpp_name, ">(inputs[", node.bits, "])");
  });
  return text_of("  static constexpr int k_uniforms = ", text.uniform_count, ";\n",
                 "  static WEFT_DEVICE_FUNCTION Value apply(const uint64_t* inputs, ",
                 "const uint64_t* uniforms) {\n", text.body, "  }\n");
}

std::string inputs_source(const KernelSpec& spec) {
  std::string source = "  using Inputs = InputList<";
  for (int input = 0; input < spec.readings.size(); ++input) {
    source +=
        text_of(input > 0 ? ", " : "", "Input<", input, ", ", item_size(spec.operands[input].dtype),
                ", Reading::", row_of(k_reading_names, spec.readings[input]));
    if (!spec.windows.empty()) {
      const Window window = spec.windows[input];
      source += text_of(", ", int{window.source}, ", ", int{window.offset}, ", ", int{window.span});
    }
    source += '>';
  }
  return source + text_of(">;\n  static constexpr int k_inputs = ", spec.readings.size(), ";\n");
}

std::string config_source(const KernelSpec& spec) {
  std::string source = "struct Config {\n";
  source += text_of("  using Index = ", spec.wide_index ? "int64_t" : "int32_t", ";\n");
  source += text_of("  static constexpr int k_block_size = ", spec.block_size, ";\n");
  for (const auto& [name, value] : spec.settings) {
    source += text_of("  static constexpr int k_", name, " = ", value, ";\n");
  }
  for (const auto& [name, dtype] : spec.types) {
    source += text_of("  using ", name, " = ", info(dtype).cpp_name, ";\n");
  }
  if (spec.program != nullptr) {
    Program program = *spec.program;
    if (spec.fold_casts) {
      program.result = program.nodes[program.result].arguments[0];
    }
    source += text_of("  using Value = ", info(program.result_dtype()).cpp_name, ";\n",
                      inputs_source(spec), program_source(program));
  }
  if (spec.program != nullptr && spec.fold) {
    const auto truth = [](bool value) { return value ? "true" : "false"; };
    source += text_of("  using Fold = scalar::", row_of(k_fold_names, *spec.fold), '<',
                      info(spec.program->result_dtype()).cpp_name, ", ", truth(spec.skip_nan),
                      ">;\n  static constexpr bool k_fold_casts = ", truth(spec.fold_casts), ";\n");
  }
  return source + "};\n";
}

}  // namespace

ProgramText program_text(const Program& program, std::string (*read_input)(const Node& node)) {
  ProgramText text;
  for (int index = 0; index < program.nodes.size(); ++index) {
    const Node& node = program.nodes[index];
    text.body += text_of(
        "    [[maybe_unused]] const ", info(node.dtype).cpp_name, " v", index, " = ",
        node.kind == NodeKind::input ? read_input(node) : expression_of(node, text.uniform_count),
        ";\n");
  }
  text.body += text_of("    return v", program.result, ";\n");
  return text;
}

Digest KernelSpec::digest() const {
  const auto bytes = [](auto... small) {
    uint64_t word = 0;
    ((word = (word << 8U) | static_cast<uint8_t>(small)), ...);
    return word;
  };
  Digest digest = program != nullptr ? program->digest() : Digest();
  digest.add(reinterpret_cast<uintptr_t>(kernel));
  digest.add(bytes(wide_index, fold.has_value(), fold.value_or(Fold::sum), skip_nan, least_blocks,
                   readings.size(), settings.size(), types.size()));
  digest.add(bytes(fold_casts, is_guarded, block_size >> 8, block_size));
  for (int input = 0; input < readings.size(); ++input) {
    digest.add(bytes(readings[input], operands[input].dtype));
  }
  for (const Window& window : windows) {
    digest.add(bytes(window.source, window.offset, window.span));
  }
  for (const auto& setting : settings) {
    digest.add(setting.value);
  }
  for (const auto& type : types) {
    digest.add(bytes(type.value));
  }
  return digest;
}

std::vector<std::string> entry_names(const KernelTemplate& kernel) {
  std::vector<std::string> names;
  for (const char* pass : kernel.passes) {
    if (pass != nullptr) {
      names.push_back(text_of("weft_", kernel.class_name, "_", pass));
    }
  }
  return names;
}

bool can_start_early(std::string_view ptx) {
  // The assembler takes read-only loads for constants, and may move them above the wait.
  return ptx.find(k_wait_for_last_kernel) != std::string_view::npos &&
         ptx.find("ld.global.nc") == std::string_view::npos;
}

CompileRequest compile_request(const KernelSpec& spec, int parameter_words, int architecture) {
  const KernelTemplate& known = *spec.kernel;
  const std::string kernel =
      &known == &k_contiguous
          ? contiguous_source(spec)
          : text_of(config_source(spec), "using Kernel = ", known.class_name, "<Config>;\n");
  std::string source =
      text_of("#include \"", known.header, "\"\n", "namespace weft::impl::device {\n", kernel,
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
  const std::vector<std::string> names = entry_names(known);
  for (size_t pass = 0; pass < names.size(); ++pass) {
    source +=
        text_of("extern \"C\" __global__ void __launch_bounds__(", bounds, ") ", names[pass], "(",
                parameters, ") {\n", opening, "  kernel.", known.passes[pass], "();\n}\n");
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

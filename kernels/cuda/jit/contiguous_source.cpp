// The kernel for one run of elements whose inputs are aligned like the output, or repeated. The
// Elementwise template would run it as fast. But this is the commonest case, and written out
// plainly, with raw pointers and no loop, it compiles in half the time. Elements outside whole
// packets go one to a thread.

#include "kernels/cuda/jit/kernel_source.hpp"
#include "kernels/support/text.hpp"

namespace weft::impl::cuda {

std::string contiguous_source(const KernelSpec& spec) {
  const int output = spec.readings.size();
  const auto type = [&](int operand) { return info(spec.operands[operand].dtype).cpp_name; };
  const auto packet = [&](int operand) { return text_of("Packet<", type(operand), ", k_width>"); };
  const auto words = [&](int operand) {
    return text_of("reinterpret_cast<", packet(operand), "::Words*>(data", operand,
                   " + head)[number]");
  };

  const auto is_repeated = [&](int input) { return spec.readings[input] == Reading::repeated; };
  // The call of apply() on one element, which for input N is spelt `before` N `after`.
  const auto call = [&](std::string_view before, std::string_view after) {
    std::string text = "apply(";
    for (int input = 0; input < output; ++input) {
      text += text_of(input > 0 ? ", " : "",
                      is_repeated(input) ? text_of("*data", input) : text_of(before, input, after));
    }
    return text + ")";
  };

  std::string fields;
  std::string parameters;
  std::string packet_work;
  for (int input = 0; input < output; ++input) {
    fields += text_of("  ", type(input), "* data", input, ";\n");
    parameters += text_of(input > 0 ? ", " : "", type(input), " x", input);
    if (!is_repeated(input)) {
      packet_work +=
          text_of("      const ", packet(input), " packet", input, "{", words(input), "};\n");
    }
  }
  for (int i = 0; i < spec.settings[0].value; ++i) {
    const std::string item = text_of(".items[", i, "]");
    packet_work += text_of("      result", item, " = ", call("packet", item), ";\n");
  }
  const ProgramText program =
      program_text(*spec.program, [](const Node& node) { return text_of("x", node.bits); });

  // clang-format off
  return text_of(
      "struct Kernel {\n"
      "  static constexpr int k_width = ", spec.settings[0].value, ";\n",
         fields,
      "  ", type(output), "* data", output, ";\n"
      "  uint64_t uniforms[", std::max(program.uniform_count, 1), "];\n"
      "  int64_t head;\n"
      "  int64_t packet_count;\n"
      "  int64_t length;\n"
      "  WEFT_DEVICE_FUNCTION ", type(output), " apply(", parameters, ") const {\n",
           program.body,
      "  }\n"
      "  WEFT_DEVICE_FUNCTION void run() const {\n"
      "    const int64_t number = int64_t(blockIdx.x) * ", spec.block_size, " + threadIdx.x;\n"
      "    if (number < packet_count) {\n",
      "      ", packet(output), " result;\n",
             packet_work,
      "      ", words(output), " = result.words;\n"
      "      return;\n"
      "    }\n"
      "    const int64_t loose = number - packet_count;\n"
      "    const int64_t place = loose < head ? loose : loose + packet_count * k_width;\n"
      "    if (place < length) data", output, "[place] = ", call("data", "[place]"), ";\n"
      "  }\n"
      "};\n");
  // clang-format on
}

}  // namespace weft::impl::cuda

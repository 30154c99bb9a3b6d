// The kernel for one run of elements whose inputs are aligned like the output, or repeated. The
// Elementwise template would run it as fast. But this is the commonest case, and written out
// plainly it compiles in half the time. Elements outside whole packets go one to a thread.

#include "kernels/common/text.hpp"
#include "kernels/cuda/kernel_source.hpp"

namespace weft::impl::cuda {

std::string contiguous_source(const KernelSpec& spec) {
  const int output = spec.readings.size();
  const auto type = [&](int operand) { return info(spec.operands[operand].dtype).cpp_name; };
  const auto packet = [&](int operand) { return text_of("Packet<", type(operand), ", k_width>"); };
  const auto words = [&](int operand) {
    return text_of("reinterpret_cast<", packet(operand), "::Words*>(data", operand,
                   ".get() + head)[number]");
  };

  std::string fields;
  std::string parameters;
  std::string loads;
  std::string from_packets;
  std::string from_memory;
  for (int input = 0; input < output; ++input) {
    const char* comma = input > 0 ? ", " : "";
    fields += text_of("  GlobalPtr<", type(input), "> data", input, ";\n");
    parameters += text_of(comma, type(input), " x", input);
    if (spec.readings[input] == Reading::repeated) {
      from_packets += text_of(comma, "data", input, ".get()[0]");
      from_memory += text_of(comma, "data", input, ".get()[0]");
    } else {
      loads += text_of("      const ", packet(input), " packet", input, "{", words(input), "};\n");
      from_packets += text_of(comma, "packet", input, ".items[i]");
      from_memory += text_of(comma, "data", input, ".get()[place]");
    }
  }
  const ProgramText program =
      program_text(*spec.program, [](const Node& node) { return text_of("x", node.bits); });

  // clang-format off
  return text_of(
      "struct Kernel {\n"
      "  static constexpr int k_width = ", spec.settings[0].value, ";\n",
         fields,
      "  GlobalPtr<", type(output), "> data", output, ";\n"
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
             loads,
      "      ", packet(output), " result;\n"
      "      #pragma unroll\n"
      "      for (int i = 0; i < k_width; ++i) result.items[i] = apply(", from_packets, ");\n"
      "      ", words(output), " = result.words;\n"
      "      return;\n"
      "    }\n"
      "    const int64_t loose = number - packet_count;\n"
      "    const int64_t place = loose < head ? loose : loose + packet_count * k_width;\n"
      "    if (place < length) data", output, ".get()[place] = apply(", from_memory, ");\n"
      "  }\n"
      "};\n");
  // clang-format on
}

}  // namespace weft::impl::cuda

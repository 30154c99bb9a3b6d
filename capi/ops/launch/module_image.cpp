#include "capi/ops/launch/module_image.hpp"

#include <elf.h>

#include <cstdint>
#include <cstring>

#include "kernels/support/error.hpp"

namespace weft::impl {
namespace {

struct FatbinHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_nbytes;
  uint64_t body_nbytes;
};

constexpr std::string_view k_fatbin_magic = "\x50\xed\x55\xba";

void check_range(std::string_view image, uint64_t offset, uint64_t nbytes) {
  if (offset > image.size() || nbytes > image.size() - offset) {
    fail(ErrorCode::compile, "image is cut short: it has ", image.size(), " bytes, and refers to ",
         nbytes, " bytes at offset ", offset);
  }
}

template <class Record>
Record record_at(std::string_view image, uint64_t offset) {
  check_range(image, offset, sizeof(Record));
  Record record{};
  std::memcpy(&record, image.data() + offset, sizeof(Record));
  return record;
}

void check_cubin(std::string_view image) {
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_CUDA) {
    fail(ErrorCode::compile, "image is an ELF file for another machine; it must be a cubin");
  }
  check_range(image, header.e_phoff, uint64_t{header.e_phnum} * header.e_phentsize);
  check_range(image, header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize);
  for (uint64_t index = 0; index < header.e_shnum; ++index) {
    const auto section =
        record_at<Elf64_Shdr>(image, header.e_shoff + (index * header.e_shentsize));
    // Some of NVIDIA's own section types, such as that of shared memory, take no room in the file.
    if (section.sh_type != SHT_NULL && section.sh_type != SHT_NOBITS &&
        section.sh_type < SHT_LOPROC) {
      check_range(image, section.sh_offset, section.sh_size);
    }
  }
}

}  // namespace

ImageFormat check_module_image(std::string_view image) {
  if (image.starts_with(ELFMAG)) {
    check_cubin(image);
    return ImageFormat::cubin;
  }
  if (image.starts_with(k_fatbin_magic)) {
    const auto header = record_at<FatbinHeader>(image, 0);
    check_range(image, header.header_nbytes, header.body_nbytes);
    return ImageFormat::fatbin;
  }
  if (image.substr(0, image.find('\0')).find(".version") == std::string_view::npos) {
    fail(ErrorCode::compile, "image is not PTX, a cubin or a fatbin; give CUDA source to ",
         "WeftModule_Compile");
  }
  return ImageFormat::ptx;
}

}  // namespace weft::impl

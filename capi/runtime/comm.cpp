#include "capi/runtime/comm.hpp"

#include <cstring>

#include "kernels/support/digest.hpp"

namespace weft::impl {
namespace {

// The rest of an id is zeros.
struct CommId {
  MeetingPoint meeting_point;
  uint64_t device_kind = 0;
  uint64_t checksum = 0;

  [[nodiscard]] uint64_t right_checksum() const {
    const std::string_view bytes(reinterpret_cast<const char*>(meeting_point.bytes.data()),
                                 meeting_point.bytes.size());
    return Hasher().add(bytes).add(device_kind).digest().high;
  }
};

static_assert(sizeof(CommId) <= k_comm_id_nbytes);

uint64_t kind_of(const Device& device) {
  return static_cast<uint64_t>(device.properties().kind);
}

}  // namespace

void write_comm_id(const Device& device, std::byte* id) {
  CommId contents{device.backend().make_meeting_point(), kind_of(device)};
  contents.checksum = contents.right_checksum();
  std::memset(id, 0, k_comm_id_nbytes);
  std::memcpy(id, &contents, sizeof(contents));
}

MeetingPoint read_comm_id(const Device& device, const std::byte* id) {
  CommId contents;
  std::memcpy(&contents, id, sizeof(contents));
  if (contents.checksum != contents.right_checksum()) {
    refuse("id is damaged, or was never set; it must be the bytes that WeftComm_GetUniqueId wrote");
  }
  if (contents.device_kind != kind_of(device)) {
    refuse("id was made for another kind of device than ", device, "; all ranks need one kind");
  }
  return contents.meeting_point;
}

}  // namespace weft::impl

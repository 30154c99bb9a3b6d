#pragma once

#include <memory>
#include <string_view>

#include "capi/runtime/ref.hpp"
#include "kernels/common/backend.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {

class Stream;

class Device : public Counted {
 public:
  static constexpr HandleTag k_tag = HandleTag::device;

  // See WeftDevice_Open.
  static Device& open(const char* selector);
  static Device& open_at(int index);
  static int count();
  static Device& host();

  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] const DeviceProperties& properties() const { return properties_; }
  [[nodiscard]] PoolAccount& account() const { return account_; }
  [[nodiscard]] bool is_host() const { return is_host_; }
  // Whether this is a GPU that belongs to the process that this one was forked from.
  [[nodiscard]] bool is_inherited() const { return !is_host_ && generation_ != fork_generation(); }
  [[nodiscard]] Stream& default_stream() const { return *default_stream_; }

  void synchronize() const;

 private:
  explicit Device(std::unique_ptr<Backend> backend);
  static Device& open_gpu(int ordinal);
  static Device& open_named(std::string_view selector, std::string_view source);

  std::unique_ptr<Backend> backend_;
  bool is_host_ = backend_->properties().host_memory;
  int generation_ = fork_generation();
  Stream* default_stream_;
  const DeviceProperties& properties_ = backend_->properties();
  PoolAccount& account_ = backend_->account();
};

inline void append_text(std::string& text, const Device& device) {
  text += device.properties().selector;
}

}  // namespace weft::impl

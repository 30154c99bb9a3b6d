// The CUDA driver, used as a program that shares a GPU with Weft would. It is opened on first use,
// so the tests build and start without it.
#pragma once

#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>
#include <weft/stream.hpp>

namespace weft::test {

void* driver_function(const char* name);

/** Calls a driver function, with arguments of exactly its parameters' sizes; throws on failure. */
template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  const int status = reinterpret_cast<int (*)(Arguments...)>(driver_function(name))(arguments...);
  if (status != 0) {
    throw std::runtime_error(std::string(name) + " gave CUDA error " + std::to_string(status));
  }
}

/** This thread's CUDA context, or NULL. */
void* current_context();

/** Makes the primary context of the GPU under test current, until the end of the scope. */
class DriverContext {
 public:
  DriverContext();
  DriverContext(const DriverContext&) = delete;
  DriverContext& operator=(const DriverContext&) = delete;
  ~DriverContext();

 private:
  int (*pop_)(void**);
};

/** Keeps a GPU stream busy for a moment, so that work which fails to wait for it gets ahead.
 *  Loading a kernel takes as long, so run the calls once beforehand. Does nothing on the CPU. */
void stall(const Stream& stream);

/** Holds a GPU stream's later work until open() or the end of the scope. It gives way after ten
 *  seconds, so a call that wrongly waits fails its test and does not hang. */
class Gate {
 public:
  explicit Gate(const Stream& stream);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  void open() { *is_open_ = true; }

 private:
  std::shared_ptr<std::atomic<bool>> is_open_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace weft::test

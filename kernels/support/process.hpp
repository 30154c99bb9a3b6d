// The two moments at which a library must stop doing what it normally does: exit and fork.
#pragma once

#include <cstdint>
#include <mutex>

namespace weft::impl {

// True from the start of exit(). Releases then leave the GPU and callers' deleters alone.
bool process_is_exiting();

// Makes process_is_exiting() true before the exit handlers registered so far run, whichever
// thread calls exit().
void watch_for_exit();

// How many forks lie between this process and the one that loaded the library.
int fork_generation();

// Tells this thread from all others. Unlike std::thread::id, it is not used again after it ends.
uint64_t thread_serial();

// A mutex that no thread holds across a fork, for state that a child goes on using. It must never
// be destroyed, and no other such mutex may be taken while it is held.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex();

 private:
  friend struct ForkHandlers;
  ForkSafeMutex* next_ = nullptr;
};

}  // namespace weft::impl

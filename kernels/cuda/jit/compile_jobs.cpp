#include "kernels/cuda/jit/compile_jobs.hpp"

#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <unordered_map>
#include <utility>

#include "kernels/cuda/jit/compile_threads.hpp"
#include "kernels/cuda/jit/nvrtc.hpp"
#include "kernels/cuda/jit/tuning.hpp"
#include "kernels/support/insulation.hpp"
#include "kernels/support/log.hpp"

namespace weft::impl::cuda {
namespace {

using namespace jit_tuning;

enum class Stage : uint8_t { queued, running, finished };

struct Job {
  Stage stage = Stage::running;
  uint64_t first_asked = 0;
  uint64_t last_asked = 0;
  std::atomic<bool> is_awaited{false};

  // What a background thread needs from the caller's.
  CompileRequest request;
  CacheSettings cache;
  const char* logged_as = nullptr;

  // A finished job with neither has failed in a way that the next fetch may not, or has reported
  // it.
  std::optional<CompiledModule> module;
  std::exception_ptr compile_error;
};

class CompileJobs {
 public:
  static CompileJobs& instance() {
    static auto* const jobs = new CompileJobs;
    return *jobs;
  }

  bool prepare(const Digest& key, const MakeRequest& make_request) {
    if (const std::optional<Stage> stage = ask_about(key)) {
      if (stage == Stage::queued) {
        start_compile_threads();
      }
      return stage == Stage::finished;
    }
    const std::shared_ptr<Job> job = make_job(make_request);
    if (!job) {
      return false;
    }
    std::unique_lock lock(mutex_);
    const auto [known, is_new] = jobs_.emplace(key, job);
    const Stage stage = known->second->stage;
    job->first_asked = job->last_asked = ++clock_;
    drop_excess();
    lock.unlock();
    if (is_new && stage == Stage::queued) {
      add_background_job([]() noexcept { instance().run_first_queued(); });
    }
    return stage == Stage::finished;
  }

  CompiledModule fetch(const Digest& key, const MakeRequest& make_request) {
    std::unique_lock lock(mutex_);
    const auto known = jobs_.find(key);
    std::shared_ptr<Job> job = known != jobs_.end() ? known->second : nullptr;
    if (job && job->stage == Stage::running) {
      job->is_awaited = true;
      const LentCore core;
      finished_.wait(lock, [&] { return job->stage == Stage::finished; });
    }
    if (job && job->compile_error) {
      std::rethrow_exception(std::exchange(job->compile_error, nullptr));
    }
    if (!job || !job->module) {
      job = std::make_shared<Job>();
      jobs_.insert_or_assign(key, job);
      lock.unlock();
      try {
        job->module = compile(make_request());
      } catch (...) {
        finish(*job);
        throw;
      }
      finish(*job);
      lock.lock();
    }
    if (const auto now = jobs_.find(key); now != jobs_.end() && now->second == job) {
      jobs_.erase(now);
    }
    return *job->module;  // a copy, since others may have waited for it too
  }

 private:
  using Jobs = std::unordered_map<Digest, std::shared_ptr<Job>, Digest::Hash>;

  std::optional<Stage> ask_about(const Digest& key) {
    const std::scoped_lock lock(mutex_);
    const auto known = jobs_.find(key);
    if (known == jobs_.end()) {
      return std::nullopt;
    }
    known->second->last_asked = ++clock_;
    return known->second->stage;
  }

  // It does all that reads the environment or touches signal handlers. Null if no thread can start.
  static std::shared_ptr<Job> make_job(const MakeRequest& make_request) {
    auto job = std::make_shared<Job>();
    job->stage = Stage::finished;
    try {
      CompileRequest request = make_request();
      job->cache = CacheSettings::from_environment();
      job->module = read_compiled(request, job->cache);
      if (!job->module) {
        warm_up_nvrtc(request.architecture);
        job->request = std::move(request);
        job->logged_as = logged_function();
        job->stage = Stage::queued;
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a fetch meets it again
    } catch (const std::system_error&) {
      return nullptr;
    }
    return job;
  }

  void run_first_queued() noexcept {
    std::unique_lock lock(mutex_);
    const auto first = earliest(Stage::queued, &Job::first_asked);
    if (first == jobs_.end()) {
      return;
    }
    const std::shared_ptr<Job> job = first->second;
    job->stage = Stage::running;
    lock.unlock();

    logged_function() = job->logged_as;
    try {
      // A caller that is waiting would only begin again, while exit() takes NVRTC apart.
      job->request.must_stop = [&awaited = job->is_awaited] {
        return background_job_must_stop() && !awaited;
      };
      run_insulated([&] { job->module = compile(job->request, job->cache); });
    } catch (const Error& error) {
      job->compile_error = error.code() == ErrorCode::compile ? std::current_exception() : nullptr;
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a fetch tries again
    }
    job->request = {};
    finish(*job);
  }

  void finish(Job& job) noexcept {
    const std::scoped_lock lock(mutex_);
    job.stage = Stage::finished;
    job.last_asked = ++clock_;
    drop_excess();
    finished_.notify_all();
  }

  // Those that were asked about longest ago go: a loop asks again, and other programs have moved
  // on.
  void drop_excess() {
    for (const auto& limit : {std::pair(Stage::queued, k_most_queued_jobs),
                              std::pair(Stage::finished, k_most_finished_jobs)}) {
      const auto counts = [&](const auto& entry) { return entry.second->stage == limit.first; };
      if (std::ranges::count_if(jobs_, counts) > limit.second) {
        jobs_.erase(earliest(limit.first, &Job::last_asked));
      }
    }
  }

  Jobs::iterator earliest(Stage stage, uint64_t Job::* time) {
    const auto found = std::ranges::min_element(jobs_, {}, [&](const auto& entry) {
      return std::pair(entry.second->stage != stage, (*entry.second).*time);
    });
    return found != jobs_.end() && found->second->stage == stage ? found : jobs_.end();
  }

  std::mutex mutex_;
  std::condition_variable finished_;
  Jobs jobs_;
  uint64_t clock_ = 0;
};

}  // namespace

bool prepare_compiled(const Digest& key, const MakeRequest& make_request) {
  return CompileJobs::instance().prepare(key, make_request);
}

CompiledModule fetch_compiled(const Digest& key, const MakeRequest& make_request) {
  return CompileJobs::instance().fetch(key, make_request);
}

}  // namespace weft::impl::cuda

#include <mutex>

#include "tests/device/jobs.hpp"
#include "tests/support/thread_ranks.hpp"

namespace burnscape::test {
namespace {

/// A BatchPlan is a list of batches, in one pass.
class BatchPlan final : public FirePlan {
 public:
  BatchPlan(std::span<const FireBatch> batches, std::function<void()> at_each)
      : batches_(batches), at_each_(std::move(at_each)) {}

  [[nodiscard]] int passes() const override { return 1; }
  [[nodiscard]] double share(int passes) const override { return passes; }
  std::int64_t open_stage(Communicator& /*comm*/, Range /*passes*/) override { return std::ssize(batches_); }
  [[nodiscard]] FireBatch batch_at(std::int64_t task) const override {
    at_each_();
    return batches_[task];
  }

 private:
  std::span<const FireBatch> batches_;
  std::function<void()> at_each_;
};

class TallyLog final : public CheckpointLog {
 public:
  Tally committed;

  [[nodiscard]] const RunState& state() const override { return state_; }
  void append(const Tally& tally, int /*stage_end*/, int /*threads*/) override {
    appended_.add(Tally(tally));
  }
  void commit(const RunState& state) override {
    state_ = state;
    committed.add(std::exchange(appended_, {}));
  }
  void roll_back() override { appended_ = {}; }
  void require_current() const override {}

 private:
  RunState state_;
  Tally appended_;
};

}  // namespace

Tally burn_through_driver(const DeviceJob& job, BackendChoice choice, int ranks, Interruption interruption,
                          int threads) {
  Tally sum;
  std::mutex mutex;
  run_as_thread_ranks(ranks, [&](Communicator& comm) {
    Observer quiet;
    const Backend backend(comm, comm.rank(), choice, threads, quiet);
    const MemoryPlan memory(std::size_t{4'000'000'000} * threads, threads);
    std::atomic<bool> signalled = false;
    StopCondition stop(signalled, {}, std::nullopt);
    std::atomic<int> taken = 0;
    BatchPlan plan(job.batches(), [&] {
      if (++taken != interruption.batches) return;
      signalled = interruption.kind == Interruption::Kind::signal;
      if (interruption.kind == Interruption::Kind::deadline) stop = {signalled, {}, 0};
    });
    const FireJob fires{
        job.problems(), plan, 1, job.options().products, false, memory, stop, 1000, [](int /*passes*/) {
          return 0.0;
        }};
    TallyLog log;
    if (interruption.kind != Interruption::Kind::none) {
      if (burn_passes(comm, backend, fires, log, quiet) == FireEnd::complete)
        throw RunError("the job was not stopped");
      stop = {};
    }
    if (burn_passes(comm, backend, fires, log, quiet) != FireEnd::complete)
      throw RunError("the job did not finish");
    const std::scoped_lock lock(mutex);
    sum.add(std::move(log.committed));
  });
  sum.sort_by_ignition();
  return sum;
}

}  // namespace burnscape::test

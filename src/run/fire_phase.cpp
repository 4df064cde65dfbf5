#include "run/fire_phase.hpp"

#include <mutex>

#include "comm/collectives.hpp"
#include "plan/load_balancer.hpp"

namespace burnscape {
namespace {

/// A batch that is burning when time runs out has this share of the deadline in which to finish.
constexpr double grace_share = 0.03;
/// A batch that is burning when a signal comes has this long in which to finish.
constexpr double signal_grace_s = 1.5;
/// For a round, a rank fetches this multiple of the batches that it burned in the last, and some more.
constexpr std::int64_t fetched_per_burned = 4;
constexpr std::int64_t min_fetched_per_thread = 256;

/// Abandoned is thrown from an engine's heartbeat, to abandon the batches that the engine is burning.
struct Abandoned : std::exception {
  explicit Abandoned(FireEnd why) : reason(why) {}
  FireEnd reason;
};

/// A Round hands a rank's tasks to its threads until the round's time is up.
class Round {
 public:
  Round(std::deque<Range> queue, double seconds) : queue_(std::move(queue)), seconds_(seconds) {}

  std::optional<std::int64_t> next() {
    const std::scoped_lock lock(mutex_);
    if (queue_.empty() || (started_ > 0 && watch_.seconds() >= seconds_)) return std::nullopt;
    ++started_;
    return take_front(queue_, 1).begin;
  }

  [[nodiscard]] RoundReport report() const { return {started_, watch_.seconds()}; }
  [[nodiscard]] double overrun_s() const { return watch_.seconds() - seconds_; }

 private:
  std::deque<Range> queue_;
  double seconds_;
  Stopwatch watch_;
  std::mutex mutex_;
  std::int64_t started_ = 0;
};

/// FirePhase burns stage after stage. Between rounds, the ranks rebalance, commit, and agree whether to stop.
class FirePhase {
 public:
  FirePhase(Communicator& comm, const Backend& backend, const FireJob& job, CheckpointLog& checkpoint_log,
            Observer& observer)
      : comm_(comm),
        job_(job),
        checkpoint_log_(checkpoint_log),
        observer_(observer),
        threads_(backend.threads()),
        state_(checkpoint_log.state()) {
    BurnOptions options = options_within(job.memory, backend.threads());
    options.keep_arrivals = job.keep_arrivals;
    options.spill = [this](const Tally& tally) { checkpoint_log_.append(tally, state_.stage_end, 1); };
    options.heartbeat = [this](std::int64_t cells) { heartbeat(cells); };
    options.products = job.products;
    FireLoad load = fire_load_of(job.problems, options, job.fires);
    if (job.make_engine) load.why_cpu_only = "comparisons have no GPU kernels";
    Gpu* gpu = backend.gpu_for_fires(comm, job.problems, options, load, observer);
    engine_ = job.make_engine ? job.make_engine(options) : make_engine(job.problems, options, gpu);
  }

  FireEnd burn() {
    std::optional<double> whole_case_s;
    FireEnd end = FireEnd::complete;
    while (end == FireEnd::complete && state_.whole_passes < job_.goal) {
      const bool resumed = state_.has_open_stage();
      if (!resumed)
        state_.stage_end = broadcast_one(
            comm_, next_stage_end(job_.plan, state_.whole_passes, job_.goal, seconds_left(), whole_case_s));
      stage_tasks_ = job_.plan.open_stage(comm_, {state_.whole_passes, state_.stage_end});
      if (!resumed) state_.left = {{0, stage_tasks_}};
      const double share = job_.plan.share(state_.stage_end) - job_.plan.share(state_.whole_passes);
      const Stopwatch watch;
      end = burn_stage();
      if (!resumed) whole_case_s = watch.seconds() / share;
    }
    if (const std::int64_t left = sum_over_ranks(comm_, batches_left_to_cpu_); left > 0)
      observer_.warn(
          concat(counted(left, "cluster"), " of fires did not fit the GPU's memory, and burned on the CPU"));
    return end;
  }

 private:
  struct Report {
    RoundReport work;
    FireEnd end = FireEnd::complete;
    bool checkpoint_due = false;
  };

  void heartbeat(std::int64_t cells) {
    if (seconds_left() < -grace_s_) throw Abandoned(FireEnd::overdue);
    const std::unique_lock lock(heartbeat_mutex_, std::try_to_lock);
    if (!lock) return;
    if (job_.stop_condition.signalled() && !since_signal_) since_signal_.emplace();
    if (since_signal_ && since_signal_->seconds() > signal_grace_s) throw Abandoned(FireEnd::interrupted);
    observer_.still_burning(cells);
  }

  /// A signal may abandon a slow batch, and with it all that has burned since the last commit. So every round
  /// of slow batches is committed. A GPU's batches are slow if they end long after the round should.
  [[nodiscard]] bool is_checkpoint_due(const Round& round) const {
    const auto [batches, seconds] = round.report();
    const bool is_slow =
        batches > 0 && seconds * threads_ / static_cast<double>(batches) > signal_grace_s / 2;
    return is_slow || round.overrun_s() > signal_grace_s ||
           since_commit_.seconds() >= job_.checkpoint_every_s;
  }

  [[nodiscard]] double share_left(const LoadBalancer& balancer) const {
    const double stage_end = job_.plan.share(state_.stage_end);
    return job_.plan.share(job_.goal) - stage_end +
           (stage_end - job_.plan.share(state_.whole_passes)) * static_cast<double>(balancer.batches_left()) /
               static_cast<double>(std::max<std::int64_t>(stage_tasks_, 1));
  }
  [[nodiscard]] double seconds_left() const { return job_.stop_condition.seconds_left() - reserved_s_; }
  void reserve_for(int passes) { reserved_s_ = job_.seconds_to_write(passes) + grace_s_; }

  FireEnd burn_stage() {
    reserve_for(state_.stage_end);
    LoadBalancer balancer(state_.left, comm_.size());
    if (share_at_start_ == 0) share_at_start_ = share_left(balancer);
    while (true) {
      const Report all = end_round(burn_round(balancer), balancer);
      if (all.end >= FireEnd::overdue) {
        agree_on_errors(comm_, [&] { checkpoint_log_.roll_back(); });
        return all.end;
      }
      if (share_at_start_ > 0) observer_.advance(1 - share_left(balancer) / share_at_start_);
      const bool whole = balancer.batches_left() == 0;
      if (whole || all.checkpoint_due || all.end != FireEnd::complete) commit(balancer);
      if (whole) return FireEnd::complete;
      if (all.end != FireEnd::complete) return all.end;
    }
  }

  [[nodiscard]] FireEnd reason_to_stop() const {
    if (job_.stop_condition.signalled()) return FireEnd::signalled;
    return seconds_left() <= 0 ? FireEnd::out_of_time : FireEnd::complete;
  }

  Report burn_round(const LoadBalancer& balancer) {
    Round round(job_.plan.fetch(comm_, balancer.queue(comm_.rank()),
                                fetched_per_burned * last_batches_ + min_fetched_per_thread * threads_),
                std::min(balancer.round_seconds(), job_.checkpoint_every_s - since_commit_.seconds()));
    const auto next_batch = [&]() -> std::optional<FireBatch> {
      if (reason_to_stop() != FireEnd::complete) return std::nullopt;
      while (const std::optional<std::int64_t> task = round.next()) {
        if (FireBatch batch = job_.plan.batch_at(*task); !batch.empty()) return batch;
      }
      return std::nullopt;
    };
    Report report;
    agree_on_errors(comm_, [&] {
      if (comm_.is_root()) checkpoint_log_.require_current();
      try {
        burn_within(job_.memory, [&] { engine_->burn(next_batch); });
        report = {round.report(), reason_to_stop(), is_checkpoint_due(round)};
      } catch (const Abandoned& abandoned) {
        report.end = abandoned.reason;
      } catch (const UnsolvedWind&) {
        report.end = FireEnd::wind_unsolved;
      }
    });
    last_batches_ = report.work.batches;
    return report;
  }

  Report end_round(const Report& own, LoadBalancer& balancer) {
    Report all;
    std::vector<RoundReport> work;
    for (const Report& report : all_gather_one(comm_, own)) {
      work.push_back(report.work);
      all.end = std::max(all.end, report.end);
      all.checkpoint_due = all.checkpoint_due || report.checkpoint_due;
    }
    balancer.end_round(work);
    return all;
  }

  void commit(const LoadBalancer& balancer) {
    agree_on_errors(comm_, [&] {
      const Tally tally = engine_->take_tally();
      batches_left_to_cpu_ += tally.batches_left_to_cpu;
      checkpoint_log_.append(tally, state_.stage_end, threads_);
    });
    on_root(comm_, job_.before_commit);
    state_.left = balancer.work_left();
    if (state_.left.empty()) state_.whole_passes = state_.stage_end;
    checkpoint_log_.commit(state_);
    since_commit_.lap();
  }

  Communicator& comm_;
  const FireJob& job_;
  CheckpointLog& checkpoint_log_;
  Observer& observer_;
  int threads_;
  RunState state_;
  double grace_s_ = grace_share * job_.stop_condition.deadline_s().value_or(0);
  double reserved_s_ = 0;
  std::int64_t stage_tasks_ = 0;
  std::int64_t last_batches_ = 0;
  double share_at_start_ = 0;
  std::int64_t batches_left_to_cpu_ = 0;
  Stopwatch since_commit_;
  std::mutex heartbeat_mutex_;
  std::optional<Stopwatch> since_signal_;
  std::unique_ptr<SpreadEngine> engine_;
};

}  // namespace

BurnOptions options_within(const MemoryPlan& memory, int threads) {
  // The threads' tallies are held twice while they are added up.
  return {.threads = threads,
          .cache_bytes = memory.links(),
          .window_bytes = memory.windows(),
          .tally_bytes = memory.tallies() / 2};
}

void burn_within(const MemoryPlan& memory, const std::function<void()>& work) {
  try {
    work();
  } catch (const OverBudget& over) {
    memory.require(&MemoryPlan::windows, std::max(over.bytes_needed(), memory.windows() + 1), over.what(),
                   "a shorter duration");
  }
}

FireEnd burn_passes(Communicator& comm, const Backend& backend, const FireJob& job,
                    CheckpointLog& checkpoint_log, Observer& observer) {
  return FirePhase(comm, backend, job, checkpoint_log, observer).burn();
}

}  // namespace burnscape

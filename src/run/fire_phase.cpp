#include "run/fire_phase.hpp"

#include <mutex>

#include "comm/collectives.hpp"
#include "plan/dealer.hpp"

namespace burnscape {
namespace {

/// A cluster that is burning when time runs out has this share of the deadline in which to finish.
constexpr double grace_share = 0.03;

/// A cluster that is burning when a signal comes has this long in which to finish.
constexpr double signal_grace_s = 1.5;

/// Thrown through an engine, to abandon the clusters that it is burning.
struct Abandoned : std::exception {
  explicit Abandoned(FireEnd why) : reason(why) {}
  FireEnd reason;
};

/// Hands a rank's turns to its threads until the round's time is up.
class Round {
 public:
  Round(std::deque<Range> hand, double seconds) : hand_(std::move(hand)), seconds_(seconds) {}

  std::optional<std::int64_t> next() {
    const std::scoped_lock lock(mutex_);
    if (hand_.empty() || (started_ > 0 && watch_.seconds() >= seconds_)) return std::nullopt;
    ++started_;
    const std::int64_t turn = hand_.front().begin++;
    if (hand_.front().size() == 0) hand_.pop_front();
    return turn;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    hand_.clear();
  }

  [[nodiscard]] RoundReport report() const { return {started_, watch_.seconds()}; }

 private:
  std::deque<Range> hand_;
  double seconds_;
  Stopwatch watch_;
  std::mutex mutex_;
  std::int64_t started_ = 0;
};

class FirePhase {
 public:
  FirePhase(Communicator& comm, const Backend& backend, const FireJob& job, Journal& journal,
            Progress& progress)
      : comm_(comm),
        job_(job),
        journal_(journal),
        progress_(progress),
        threads_(backend.threads()),
        state_(journal.state()) {
    BurnOptions options = options_within(job.memory, backend.threads());
    options.keep_arrivals = job.keep_arrivals;
    options.spill = [this](const Tally& tally) { journal_.stow(tally, state_.stage_end); };
    options.heartbeat = [this](std::int64_t cells) { heartbeat(cells); };
    options.products = job.products;
    burner_ = backend.make_burner(job.models, options, progress);
  }

  FireEnd burn() {
    std::optional<double> whole_case_s;
    FireEnd end = FireEnd::complete;
    while (end == FireEnd::complete && state_.whole_passes < job_.goal) {
      const bool resumed = state_.has_open_stage();
      if (!resumed)
        state_.stage_end = broadcast_one(comm_, stage_end_to_risk(job_.plan, state_.whole_passes, job_.goal,
                                                                  seconds_left(), whole_case_s));
      stage_turns_ = job_.plan.open_stage({state_.whole_passes, state_.stage_end});
      if (!resumed) state_.left = {{0, stage_turns_}};
      const double share = job_.plan.share(state_.stage_end) - job_.plan.share(state_.whole_passes);
      const Stopwatch watch;
      end = burn_stage();
      if (!resumed) whole_case_s = watch.seconds() / share;
    }
    if (const std::int64_t left = sum_over_ranks(comm_, clusters_left_to_cpu_); left > 0)
      progress_.warn(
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
    if (job_.curfew.signalled() && !since_signal_) since_signal_.emplace();
    if (since_signal_ && since_signal_->seconds() > signal_grace_s) throw Abandoned(FireEnd::interrupted);
    progress_.still_burning(cells);
  }

  /// A signal may abandon a slow cluster, and with it all that has burned since the last commit. So rounds of
  /// slow clusters are committed one by one.
  [[nodiscard]] bool is_checkpoint_due(const Round& round) const {
    const auto [clusters, seconds] = round.report();
    const bool is_slow =
        clusters > 0 && seconds * threads_ / static_cast<double>(clusters) > signal_grace_s / 2;
    return is_slow || since_commit_.seconds() >= job_.checkpoint_every_s;
  }

  [[nodiscard]] double share_left(const Dealer& dealer) const {
    const double stage_end = job_.plan.share(state_.stage_end);
    return job_.plan.share(job_.goal) - stage_end +
           (stage_end - job_.plan.share(state_.whole_passes)) * static_cast<double>(dealer.clusters_left()) /
               static_cast<double>(std::max<std::int64_t>(stage_turns_, 1));
  }
  [[nodiscard]] double seconds_left() const { return job_.curfew.seconds_left() - reserved_s_; }
  void reserve_for(int passes) { reserved_s_ = job_.seconds_to_write(passes) + grace_s_; }

  FireEnd burn_stage() {
    reserve_for(state_.stage_end);
    Dealer dealer(state_.left, comm_.size());
    if (share_at_start_ == 0) share_at_start_ = share_left(dealer);
    while (true) {
      const Report all = end_round(burn_round(dealer), dealer);
      if (all.end >= FireEnd::overdue) {
        agree_on_errors(comm_, [&] { journal_.roll_back(); });
        return all.end;
      }
      if (share_at_start_ > 0) progress_.advance(1 - share_left(dealer) / share_at_start_);
      const bool whole = dealer.clusters_left() == 0;
      if (whole || all.checkpoint_due || all.end != FireEnd::complete) commit(dealer);
      if (whole) return FireEnd::complete;
      if (all.end != FireEnd::complete) return all.end;
    }
  }

  [[nodiscard]] FireEnd reason_to_stop() const {
    if (job_.curfew.signalled()) return FireEnd::signalled;
    return seconds_left() <= 0 ? FireEnd::out_of_time : FireEnd::complete;
  }

  Report burn_round(const Dealer& dealer) {
    Round round(dealer.hand(comm_.rank()),
                std::min(dealer.round_seconds(), job_.checkpoint_every_s - since_commit_.seconds()));
    const auto next_cluster = [&]() -> std::optional<Cluster> {
      if (reason_to_stop() != FireEnd::complete) round.close();
      while (const std::optional<std::int64_t> turn = round.next()) {
        if (Cluster cluster = job_.plan.cluster_at(*turn); !cluster.empty()) return cluster;
      }
      return std::nullopt;
    };
    Report report;
    agree_on_errors(comm_, [&] {
      if (comm_.is_root()) journal_.require_current();
      try {
        burn_within(job_.memory, [&] { burner_->burn(next_cluster); });
        report = {round.report(), reason_to_stop(), is_checkpoint_due(round)};
      } catch (const Abandoned& abandoned) {
        report.end = abandoned.reason;
      } catch (const UnsolvedWind&) {
        report.end = FireEnd::wind_unsolved;
      }
    });
    return report;
  }

  Report end_round(const Report& own, Dealer& dealer) {
    Report all;
    std::vector<RoundReport> work;
    for (const Report& report : all_gather_one(comm_, own)) {
      work.push_back(report.work);
      all.end = std::max(all.end, report.end);
      all.checkpoint_due = all.checkpoint_due || report.checkpoint_due;
    }
    dealer.end_round(work);
    return all;
  }

  void commit(const Dealer& dealer) {
    agree_on_errors(comm_, [&] {
      const Tally tally = burner_->take_tally();
      clusters_left_to_cpu_ += tally.clusters_left_to_cpu;
      journal_.stow(tally, state_.stage_end);
    });
    on_root(comm_, job_.before_commit);
    state_.left = dealer.work_left();
    if (state_.left.empty()) state_.whole_passes = state_.stage_end;
    journal_.commit(state_);
    since_commit_.lap();
  }

  Communicator& comm_;
  const FireJob& job_;
  Journal& journal_;
  Progress& progress_;
  int threads_;
  RunState state_;
  double grace_s_ = grace_share * job_.curfew.deadline_s().value_or(0);
  double reserved_s_ = 0;
  std::int64_t stage_turns_ = 0;
  double share_at_start_ = 0;
  std::int64_t clusters_left_to_cpu_ = 0;
  Stopwatch since_commit_;
  std::mutex heartbeat_mutex_;
  std::optional<Stopwatch> since_signal_;
  std::unique_ptr<Burner> burner_;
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

FireEnd burn_passes(Communicator& comm, const Backend& backend, const FireJob& job, Journal& journal,
                    Progress& progress) {
  return FirePhase(comm, backend, job, journal, progress).burn();
}

}  // namespace burnscape

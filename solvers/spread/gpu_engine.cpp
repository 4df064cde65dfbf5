#include "solvers/spread/gpu_engine.hpp"

#include <deque>

#include "base/stopwatch.hpp"
#include "solvers/spread/cpu_engine.hpp"
#include "solvers/spread/gpu_launch.hpp"

namespace burnscape {
namespace {

/// Launches are sized to take this long, so that one that burns and one that waits both end within the time
/// that a signal allows.
constexpr double launch_goal_s = 0.6;
/// A launch has at least one task for each resident block, and at most so many.
constexpr double most_launch_depth = 32;
/// Waiting batches have been taken from the round, so a longer queue would delay a stop or a checkpoint.
constexpr std::size_t waiting_batches_per_thread = 8;
constexpr std::size_t most_kept_problems = 256;

/// A KernelPace is what earlier launches have shown of one kernel.
struct KernelPace {
  GpuRoom first_room;
  double depth = 2;  ///< The batches, or the fires, of a launch for each resident block.
};

/// Tasks wait apart by kernel, and by `GpuRoom::larger`, so that a few large fires do not take memory from
/// all.
using QueueKey = std::pair<GpuWork, int>;
struct TaskQueue {
  std::deque<GpuTask> tasks;
  std::size_t load = 0;
};

/// Returns how many blocks a task occupies.
std::size_t load_of(const GpuTask& task, GpuWork work) {
  return work == GpuWork::fronts ? task.batch.size() : 1;
}

/// The CPU's engine and the tiles that are read ahead share the host's caches.
BurnOptions halved(BurnOptions options) {
  options.cache_bytes /= 2;
  options.tally_bytes /= 2;
  return options;
}

class GpuEngine final : public SpreadEngine {
 public:
  GpuEngine(Gpu& gpu, const GpuSettings& settings, const SpreadProblems& problems, const BurnOptions& options)
      : shared_(gpu, settings, problems, halved(options)), cpu_(make_cpu_engine(problems, shared_.options)) {}

  void burn(const NextBatch& next) override try {
    has_more_ = true;
    for (Flight burning; has_more_ || burning.launch || !queues_.empty() || !for_cpu_.empty();) {
      take_tasks(next);
      Flight upcoming = plan();
      const Flight done = std::exchange(burning, {});
      if (done.launch) finish(done);
      if (upcoming.launch) burning = start(std::move(upcoming));
      if (done.launch) done.launch->report();
      if (!for_cpu_.empty()) burn_each(*cpu_, std::exchange(for_cpu_, {}));
    }
  } catch (...) {
    shared_.gpu.stop();
    throw;
  }

  Tally take_tally() override {
    shared_.grounds.drain();
    Tally sum = cpu_->take_tally();
    for (Tally& tally : shared_.tallies) sum.add(std::exchange(tally, {}));
    return sum;
  }

 private:
  /// A Flight is a launch on its way through the device.
  struct Flight {
    std::unique_ptr<GpuLaunch> launch;
    GpuWork work = GpuWork::fronts;
    std::size_t load = 0;
    Stopwatch since_start;
  };

  /// Returns the kernel for a batch, or nothing if only the CPU can burn it.
  [[nodiscard]] std::optional<GpuWork> work_of(const FireBatch& batch, const SpreadProblem& problem) const {
    const std::optional<GpuWork> fronts =
        shared_.evaluates_weather ? std::optional(GpuWork::fronts) : std::nullopt;
    if (problem.changes || !can_use_lanes(problem, shared_.options)) return fronts;
    const std::optional<GpuWork> forced = shared_.settings.forced;
    const bool is_alone = forced ? forced == GpuWork::fronts
                                 : choose_engine(batch, true, guess_cells_per_fire(problem.duration_s)) ==
                                       EngineChoice::lone_front;
    if (is_alone && fronts) return fronts;
    return problem.fits_narrow_lanes() && forced != GpuWork::wide_lanes ? GpuWork::narrow_lanes
                                                                        : GpuWork::wide_lanes;
  }

  std::size_t full_load(GpuWork work) {
    const auto [resident, is_new] = resident_.try_emplace(work);
    if (is_new) resident->second = resident_blocks(shared_.gpu, work);
    return static_cast<std::size_t>(paces_[work].depth * resident->second);
  }

  /// Returns whether the task's queue now fills a launch.
  bool enqueue(GpuTask task, GpuWork work) {
    TaskQueue& queue = queues_[{work, task.room.larger}];
    queue.load += load_of(task, work);
    queue.tasks.push_back(std::move(task));
    return queue.load >= full_load(work);
  }

  void take_tasks(const NextBatch& next) {
    if (problems_.size() > most_kept_problems) problems_.clear();
    bool is_full = std::ranges::any_of(
        queues_, [&](const auto& queue) { return queue.second.load >= full_load(queue.first.first); });
    while (has_more_ && !is_full && for_cpu_.size() < waiting_batches_per_thread * shared_.options.threads) {
      std::optional<FireBatch> batch = next();
      has_more_ = batch.has_value();
      if (!batch) return;
      std::shared_ptr<const SpreadProblem>& problem = problems_[batch->front().scenario];
      if (!problem) problem = std::make_shared<const SpreadProblem>(shared_.problems.of(*batch));
      if (const std::optional<GpuWork> work = work_of(*batch, *problem)) {
        name_wind(batch->front(), *problem);
        is_full = enqueue({std::move(*batch), problem, paces_[*work].first_room}, *work);
      } else {
        for_cpu_.push_back(std::move(*batch));
      }
    }
  }

  void name_wind(const Ignition& fire, const SpreadProblem& problem) {
    if (shared_.evaluates_weather && problem.sources->on_mesh && !shared_.grounds.has_wind())
      shared_.grounds.use_wind(problem.sources->on_mesh(problem.periods_of(fire).front().weather));
  }

  /// Prepares a launch from the fullest queue, if there is one.
  Flight plan() {
    if (queues_.empty()) return {};
    const auto fullest = std::ranges::max_element(queues_, {}, [&](const auto& queue) {
      return static_cast<double>(queue.second.load) / static_cast<double>(full_load(queue.first.first));
    });
    const GpuWork work = fullest->first.first;
    TaskQueue& queue = fullest->second;
    Flight flight{work == GpuWork::fronts ? make_front_launch(shared_) : make_lanes_launch(shared_, work),
                  work};
    for (bool goes_on = true; goes_on && !queue.tasks.empty() && flight.load < full_load(work);
         queue.tasks.pop_front()) {
      const std::size_t load = load_of(queue.tasks.front(), work);
      goes_on = flight.launch->add(queue.tasks.front());
      if (!goes_on && flight.load > 0) break;
      goes_on ? void(flight.load += load) : leave_to_cpu(queue.tasks.front());
      queue.load -= load;
    }
    if (queue.tasks.empty()) queues_.erase(fullest);
    if (flight.load == 0) return {};
    flight.launch->prepare();
    return flight;
  }

  Flight start(Flight flight) try {
    shared_.options.heartbeat(0);
    flight.launch->start();
    ++shared_.gpu.usage.fire_launches;
    flight.since_start.lap();
    return flight;
  } catch (const DeviceFull&) {
    for (GpuTask& task : flight.launch->tasks) leave_to_cpu(task);
    return {};
  }

  void finish(const Flight& flight) {
    shared_.gpu.wait_with([this] { shared_.options.heartbeat(0); });
    KernelPace& pace = paces_[flight.work];
    if (flight.load >= full_load(flight.work))
      pace.depth = std::clamp(pace.depth * std::min(4.0, launch_goal_s / flight.since_start.seconds()), 1.0,
                              most_launch_depth);
    const GpuRoom first = pace.first_room;
    std::size_t need_wider = 0;
    std::size_t need_larger = 0;
    for (GpuTask& task : flight.launch->collect()) {
      need_wider += task.room == GpuRoom{first.wider + 1, first.larger} ? load_of(task, flight.work) : 0;
      need_larger += task.room == GpuRoom{first.wider, first.larger + 1} ? load_of(task, flight.work) : 0;
      enqueue(std::move(task), flight.work);
      ++shared_.gpu.usage.retries;
    }
    // If many outgrow the first room, the next launch's would too, so they start with more.
    if (4 * need_wider > flight.load) ++pace.first_room.wider;
    if (4 * need_larger > flight.load) ++pace.first_room.larger;
  }

  void leave_to_cpu(GpuTask& task) {
    for_cpu_.push_back(std::move(task.batch));
    ++shared_.tallies.front().batches_left_to_cpu;
  }

  GpuWorkspace shared_;
  std::unique_ptr<SpreadEngine> cpu_;
  std::map<int, std::shared_ptr<const SpreadProblem>> problems_;  ///< By scenario.
  std::map<GpuWork, KernelPace> paces_;
  std::map<GpuWork, int> resident_;
  std::map<QueueKey, TaskQueue> queues_;  ///< None is empty.
  std::vector<FireBatch> for_cpu_;
  bool has_more_ = false;
};

}  // namespace

bool can_use_lanes(const SpreadSettings& settings, const BurnOptions& options) {
  return !settings.varies() && !options.keep_arrivals && !options.products.has_effects();
}

std::unique_ptr<SpreadEngine> make_gpu_engine(Gpu& gpu, const GpuSettings& settings,
                                              const SpreadProblems& problems, const BurnOptions& options) {
  if (options.products.ember_landings) throw std::logic_error("a GPU lists only the embers that start fires");
  return std::make_unique<GpuEngine>(gpu, settings, problems, options);
}

}  // namespace burnscape

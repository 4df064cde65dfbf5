#include "solvers/spread/period_engine.hpp"

#include <deque>
#include <mutex>

#include "base/errors.hpp"
#include "kernels/device/threads.hpp"
#include "solvers/spread/period_accumulation.hpp"

namespace burnscape {
namespace {

constexpr int widest_group = 768;
constexpr int first_reach = 96;
constexpr Tiling window_steps{32};
constexpr std::size_t fires_between_checks = 256;

using BatchGroup = std::vector<FireBatch>;

/// A PeriodWorker burns one thread's groups of batches.
class PeriodWorker {
 public:
  PeriodWorker(std::function<std::unique_ptr<PeriodStepper>()> make_stepper, LandTiles& land,
               const BurnOptions& options, std::size_t threads)
      : make_stepper_(std::move(make_stepper)), land_(land), options_(options), threads_(threads) {}

  Tally tally;
  std::size_t max_batches = SIZE_MAX;  ///< The most batches to burn together. It falls when they do not fit.

  void burn(std::span<const FireBatch> group, const SpreadProblem& problem) {
    while (!group.empty()) {
      const std::span part = group.first(std::min(group.size(), max_batches));
      if (const std::size_t bytes = grow(part, problem); bytes > share_) {
        release();
        reach_ = first_reach;
        max_batches = part.size() / 2;
        if (max_batches > 0) continue;
        const Vec2 place = problem.landscape->grid().centre_of(part.front().front().origin());
        throw OverBudget(concat("the fire from x ", place.x, ", y ", place.y), 2 * bytes * threads_);
      }
      std::span<GrowingFire> fires = fires_;
      for (const FireBatch& batch : part) {
        accumulate({batch, fires.first(batch.size()), terms_.window, problem, options_, land_}, tally);
        fires = fires.subspan(batch.size());
        options_.spill_if_full(tally);
      }
      if (stepper_->used_cpu_instead()) tally.batches_left_to_cpu += std::ssize(part);
      group = group.subspan(part.size());
    }
  }

  void release() {
    stepper_ = make_stepper_();
    fires_.clear();
  }

 private:
  /// Takes a group through all its periods, and returns the memory in use. It stops early if that passes this
  /// thread's share.
  std::size_t grow(std::span<const FireBatch> group, const SpreadProblem& problem) {
    terms_ = {.with_flames = options_.products.has_flames(),
              .spotting = problem.spotting,
              .grid = problem.landscape->grid().box()};
    ignite(group, problem);
    std::vector<Period> periods = problem.periods();
    // An empty last period ignites the cells whose time comes after the last burn period.
    if (periods.back().end_s < problem.duration_s)
      periods.push_back({problem.duration_s, problem.duration_s, periods.back().weather});
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < periods.size() && bytes <= share_; ++index) {
      terms_.begin = problem.ticks_within(periods[index].begin_s);
      terms_.end = problem.ticks_within(periods[index].end_s);
      for (GrowingFire& fire : fires_) {
        fire.ignitions_due =
            std::ranges::partition(fire.pending_ignitions, [&](const PendingIgnition& pending) {
              return pending.tick > terms_.end;
            }).size();
      }
      bytes = take_through(problem.under(periods[index].weather));
      for (GrowingFire& fire : fires_) {
        const auto past = [&](const PendingIgnition& pending) { return pending.tick <= terms_.end; };
        std::ranges::copy_if(
            fire.pending_ignitions, std::back_inserter(fire.landed),
            [&](const PendingIgnition& pending) { return pending.is_ember && past(pending); });
        std::erase_if(fire.pending_ignitions, past);
      }
    }
    return bytes;
  }

  void ignite(std::span<const FireBatch> group, const SpreadProblem& problem) {
    fires_.clear();
    extent_ = {};
    for (const FireBatch& batch : group) {
      extent_ = hull(extent_, extent_of(batch));
      for (const Ignition& ignition : batch) {
        GrowingFire& fire = fires_.emplace_back(GrowingFire{.ember_key = problem.ember_key(ignition.number)});
        for (std::size_t index = 0; index < ignition.cells.size(); ++index)
          fire.pending_ignitions.push_back(
              {ignition.cells[index], problem.ticks_within(ignition.delay_s(index))});
      }
    }
    reach_ = std::max(first_reach, reach_ / 2);
    place_window();
  }

  void place_window() {
    terms_.inner =
        window_steps.cells_of(window_steps.tiles_over(intersection(extent_.grown(reach_), terms_.grid)));
    terms_.window = terms_.inner.grown(longest_link);
  }

  void widen() {
    const Box before = terms_.window;
    reach_ *= 2;
    place_window();
    const auto move = [&](std::uint32_t& place) {
      place = static_cast<std::uint32_t>(terms_.window.index_of(before.cell_at(place)));
    };
    for (GrowingFire& fire : fires_) {
      for (BurnedCell& cell : fire.burned) move(cell.place);
      for (Crossing& crossing : fire.crossings) move(crossing.from);
    }
  }

  [[nodiscard]] std::size_t bytes() const {
    if (terms_.window.area() > INT32_MAX)
      throw RunError(concat("a fire under changing weather spans more than the limit of ",
                            counted(INT32_MAX, "cell"), "; use larger cells"));
    std::size_t sum = stepper_->bytes_for(terms_.window.area());
    for (const GrowingFire& fire : fires_) sum += fire.bytes();
    return sum;
  }

  std::size_t take_through(const SpreadProblem& period) {
    bool begun = false;
    for (std::span<GrowingFire> left = fires_; !left.empty() && bytes() <= share_;) {
      options_.heartbeat(0);
      if (!std::exchange(begun, true)) stepper_->begin(period, terms_);
      const std::span some = left.first(std::min(left.size(), fires_between_checks));
      const std::size_t done = stepper_->advance(some);
      left = left.subspan(done);
      if (done == some.size()) continue;
      widen();
      begun = false;
    }
    return bytes();
  }

  std::function<std::unique_ptr<PeriodStepper>()> make_stepper_;
  LandTiles& land_;
  const BurnOptions& options_;
  std::size_t threads_;
  std::size_t share_ = options_.window_bytes / threads_;
  std::unique_ptr<PeriodStepper> stepper_ = make_stepper_();
  std::vector<GrowingFire> fires_;
  Box extent_;  ///< The box around the group's ignitions.
  int reach_ = first_reach;
  PeriodTerms terms_;
};

class PeriodEngine final : public SpreadEngine {
 public:
  PeriodEngine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems, BurnOptions options)
      : problems_(problems),
        options_(std::move(options)),
        land_(options_.cache_bytes / (link_tiling.cells_of(Cell{}).grown(1).area() * sizeof(LandCell)),
              [landscape = problems.front().landscape](Cell tile, int /*layer*/) {
                return landscape->read(link_tiling.cells_of(tile).grown(1));
              }) {
    for (const SpreadProblem& problem : problems) {
      if (problem.changes && problem.duration_ticks() >= stalled)
        throw InputError("weather.duration is too long for changing weather on cells this small; shorten it");
    }
    const bool with_flame_params = options_.products.has_flames() || problems.front().spots();
    const int threads = gpu != nullptr ? 1 : options_.threads;
    const auto make_stepper = [=, this] {
      return gpu != nullptr ? make_gpu_period_stepper(*gpu, gpu_bytes, land_, with_flame_params)
                            : make_cpu_period_stepper(land_, with_flame_params, options_.heartbeat);
    };
    for (int thread = 0; thread < threads; ++thread)
      workers_.emplace_back(make_stepper, land_, options_, threads);
  }

  void burn(const NextBatch& next) override {
    on_threads(static_cast<int>(workers_.size()), [&](int thread) {
      for (BatchGroup group; !(group = take_group(next)).empty();)
        workers_[thread].burn(group, problems_.of(group.front()));
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (PeriodWorker& worker : workers_) sum.add(std::exchange(worker.tally, {}));
    return sum;
  }

  void release_windows() override { std::ranges::for_each(workers_, &PeriodWorker::release); }

 private:
  BatchGroup take_group(const NextBatch& next) {
    const std::scoped_lock lock(taking_);
    BatchGroup group;
    Box extent;
    while (upcoming_ || (upcoming_ = next())) {
      extent = hull(extent, extent_of(*upcoming_));
      if (!group.empty() && (upcoming_->front().scenario != group.front().front().scenario ||
                             std::max(extent.width(), extent.height()) > widest_group))
        break;
      group.push_back(std::move(*upcoming_));
      upcoming_.reset();
      if (static_cast<double>(group.size() * workers_.size()) >=
          batches_in_group(problems_.of(group.front()).duration_s))
        break;
    }
    return group;
  }

  SpreadProblems problems_;
  BurnOptions options_;
  LandTiles land_;
  std::deque<PeriodWorker> workers_;
  std::mutex taking_;
  std::optional<FireBatch> upcoming_;  ///< A batch that has been taken, and that belongs to the next group.
};

}  // namespace

double batches_in_group(double duration_s) {
  const double longer = std::max(1.0, duration_s / (10 * units::hour));
  return 384 / (longer * longer);
}

std::unique_ptr<SpreadEngine> make_period_engine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems,
                                                 const BurnOptions& options) {
  return std::make_unique<PeriodEngine>(gpu, gpu_bytes, problems, options);
}

}  // namespace burnscape

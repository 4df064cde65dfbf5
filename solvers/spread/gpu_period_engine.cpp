#include "solvers/spread/gpu_period_engine.hpp"

#include "solvers/spread/cpu_engine.hpp"
#include "solvers/spread/period_accumulation.hpp"

namespace burnscape {
namespace {

constexpr int widest_group = 768;
constexpr int first_reach = 96;
constexpr Tiling window_steps{32};
constexpr std::size_t fires_between_checks = 256;
/// The host holds a window's landscape as it is read, as cells, and in page-locked memory.
constexpr std::size_t host_bytes_per_cell = 3 * sizeof(LandCell);

using BatchGroup = std::vector<FireBatch>;

/// Returns the most batches that burn as a group, if memory allows. So many take a few seconds.
double batches_in_group(double duration_s) {
  const double longer = std::max(1.0, duration_s / (10 * units::hour));
  return 384 / (longer * longer);
}

class GpuPeriodEngine final : public SpreadEngine {
 public:
  GpuPeriodEngine(Gpu& gpu, std::size_t gpu_bytes, SpreadProblems problems, BurnOptions options)
      : gpu_(gpu), gpu_bytes_(gpu_bytes), problems_(std::move(problems)), options_(std::move(options)) {}

  void burn(const NextBatch& next) override {
    for (BatchGroup group; !(group = take_group(next)).empty();)
      burn_group(group, problems_.of(group.front()));
  }

  Tally take_tally() override {
    tally_.add(cpu_->take_tally());
    return std::exchange(tally_, {});
  }

  void release_windows() override {
    stepper_.reset();
    fires_.clear();
    cpu_->release_windows();
  }

 private:
  BatchGroup take_group(const NextBatch& next) {
    BatchGroup group;
    Box extent;
    double most = 1;
    while (static_cast<double>(group.size()) < most && (upcoming_ || (upcoming_ = next()))) {
      extent = hull(extent, extent_of(*upcoming_));
      if (group.empty()) {
        most = batches_in_group(problems_.of(*upcoming_).duration_s);
      } else if (upcoming_->front().scenario != group.front().front().scenario ||
                 std::max(extent.width(), extent.height()) > widest_group) {
        break;
      }
      group.push_back(std::move(*upcoming_));
      upcoming_.reset();
    }
    return group;
  }

  void burn_group(std::span<const FireBatch> group, const SpreadProblem& problem) {
    problem.require_few_enough_ticks();
    while (!group.empty()) {
      const std::span part = group.first(std::min(group.size(), max_batches_));
      try {
        grow(part, problem);
      } catch (const std::bad_alloc&) {
        release_windows();
        reach_ = first_reach;
        max_batches_ = std::max<std::size_t>(part.size() / 2, 1);
        if (part.size() > 1) continue;
        burn_each(*cpu_, part);
        ++tally_.batches_left_to_cpu;
        group = group.subspan(1);
        continue;
      }
      std::span<GrowingFire> fires = fires_;
      for (const FireBatch& batch : part) {
        accumulate({batch, fires.first(batch.size()), terms_.window, problem, options_, land_}, tally_);
        fires = fires.subspan(batch.size());
        options_.spill_if_full(tally_);
      }
      group = group.subspan(part.size());
    }
  }

  /// Takes a group through all its periods. It throws std::bad_alloc if they do not fit the device or the
  /// host.
  void grow(std::span<const FireBatch> group, const SpreadProblem& problem) {
    if (!stepper_)
      stepper_ = make_gpu_period_stepper(gpu_, gpu_bytes_, options_.products.has_flames() || problem.spots());
    terms_ = {.with_flames = options_.products.has_flames(),
              .spotting = problem.spotting,
              .acceleration = problem.acceleration,
              .grid = problem.landscape->grid().box()};
    ignite(group, problem);
    for (const Period& period : problem.periods_to_end(group.front().front().number)) {
      terms_.begin = problem.ticks_within(period.begin_s);
      terms_.end = problem.ticks_within(period.end_s);
      for (GrowingFire& fire : fires_) {
        fire.ignitions_due =
            std::ranges::partition(fire.pending_ignitions, [&](const PendingIgnition& pending) {
              return pending.tick > terms_.end;
            }).size();
      }
      take_through(problem.under(period.weather));
      for (GrowingFire& fire : fires_) {
        const auto past = [&](const PendingIgnition& pending) { return pending.tick <= terms_.end; };
        std::ranges::copy_if(
            fire.pending_ignitions, std::back_inserter(fire.landed),
            [&](const PendingIgnition& pending) { return pending.is_ember && past(pending); });
        std::erase_if(fire.pending_ignitions, past);
      }
    }
  }

  void ignite(std::span<const FireBatch> group, const SpreadProblem& problem) {
    fires_.clear();
    extent_ = {};
    for (const FireBatch& batch : group) {
      extent_ = hull(extent_, extent_of(batch));
      for (const Ignition& ignition : batch) {
        GrowingFire& fire = fires_.emplace_back(GrowingFire{.ember_key = problem.ember_key(ignition.number)});
        for (std::size_t index = 0; index < ignition.cells.size(); ++index)
          fire.pending_ignitions.push_back({ignition.cells[index], problem.departure_tick(ignition, index)});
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

  void require_room() const {
    std::size_t bytes = terms_.window.area() * host_bytes_per_cell;
    for (const GrowingFire& fire : fires_) bytes += fire.bytes();
    if (bytes > options_.window_bytes || terms_.window.area() > INT32_MAX) throw std::bad_alloc();
  }

  void take_through(const SpreadProblem& period) {
    bool begun = false;
    for (std::span<GrowingFire> left = fires_; !left.empty();) {
      require_room();
      options_.heartbeat(0);
      if (!std::exchange(begun, true)) stepper_->begin(period, terms_);
      const std::span some = left.first(std::min(left.size(), fires_between_checks));
      const std::size_t done = stepper_->advance(some);
      left = left.subspan(done);
      if (done == some.size()) continue;
      widen();
      begun = false;
    }
  }

  Gpu& gpu_;
  std::size_t gpu_bytes_;
  SpreadProblems problems_;
  BurnOptions options_;
  LandTiles land_{*problems_.front().landscape, options_.cache_bytes / 4};
  std::unique_ptr<SpreadEngine> cpu_ = make_cpu_engine(problems_, options_);
  std::unique_ptr<PeriodStepper> stepper_;
  Tally tally_;
  std::optional<FireBatch> upcoming_;   ///< A batch that has been taken, and that belongs to the next group.
  std::size_t max_batches_ = SIZE_MAX;  ///< The most batches to burn together. It falls when they do not fit.
  std::vector<GrowingFire> fires_;
  Box extent_;  ///< The box around the group's ignitions.
  int reach_ = first_reach;
  PeriodTerms terms_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_gpu_period_engine(Gpu& gpu, std::size_t gpu_bytes,
                                                     const SpreadProblems& problems,
                                                     const BurnOptions& options) {
  return std::make_unique<GpuPeriodEngine>(gpu, gpu_bytes, problems, options);
}

}  // namespace burnscape

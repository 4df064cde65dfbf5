#include "solvers/fire/timeline_burner.hpp"

#include <deque>
#include <mutex>

#include "core/errors.hpp"
#include "kernels/threads.hpp"
#include "solvers/fire/growth_harvest.hpp"

namespace burnscape {
namespace {

constexpr int widest_batch = 768;
constexpr int first_reach = 96;
constexpr Tiling window_steps{32};
constexpr std::size_t fires_between_checks = 256;

using Batch = std::vector<Cluster>;

/// One thread's batches.
class BatchBurner {
 public:
  BatchBurner(std::function<std::unique_ptr<PeriodEngine>()> make_engine, LandTiles& land,
              const BurnOptions& options, std::size_t threads)
      : make_engine_(std::move(make_engine)), land_(land), options_(options), threads_(threads) {}

  Tally tally;
  std::size_t most_clusters = SIZE_MAX;  ///< That have been found to fit the memory.

  void burn(std::span<const Cluster> batch, const FireModel& model) {
    while (!batch.empty()) {
      const std::span part = batch.first(std::min(batch.size(), most_clusters));
      if (const std::size_t bytes = grow(part, model); bytes > share_) {
        engine_ = make_engine_();
        fires_.clear();
        reach_ = first_reach;
        most_clusters = part.size() / 2;
        if (most_clusters > 0) continue;
        const Vec2 place = model.landscape->grid().centre_of(part.front().front().origin());
        throw OverBudget(concat("the fire from x ", place.x, ", y ", place.y), 2 * bytes * threads_);
      }
      std::span<GrowingFire> fires = fires_;
      for (const Cluster& cluster : part) {
        harvest({cluster, fires.first(cluster.size()), terms_.window, model, options_, land_}, tally);
        fires = fires.subspan(cluster.size());
        options_.spill_if_full(tally);
      }
      if (engine_->used_cpu_instead()) tally.clusters_left_to_cpu += std::ssize(part);
      batch = batch.subspan(part.size());
    }
  }

 private:
  /// Returns the memory in use, at once if that passes this thread's share.
  std::size_t grow(std::span<const Cluster> batch, const FireModel& model) {
    terms_ = {.with_flames = options_.products.has_flames(),
              .spotting = model.spotting,
              .grid = model.landscape->grid().box()};
    light(batch, model);
    std::vector<Period> periods = model.timeline->periods_of(model.weather);
    // Cells may still be lit after the last period.
    if (periods.back().end_s < model.duration_s)
      periods.push_back({model.duration_s, model.duration_s, periods.back().weather});
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < periods.size() && bytes <= share_; ++index) {
      terms_.begin = model.ticks_within(periods[index].begin_s);
      terms_.end = model.ticks_within(periods[index].end_s);
      for (GrowingFire& fire : fires_) {
        fire.sparks_due = std::ranges::partition(fire.sparks, [&](const Spark& spark) {
                            return spark.tick > terms_.end;
                          }).size();
      }
      bytes = take_through(model.timeline->model_in(periods[index].weather));
      for (GrowingFire& fire : fires_) {
        const auto past = [&](const Spark& spark) { return spark.tick <= terms_.end; };
        std::ranges::copy_if(fire.sparks, std::back_inserter(fire.landed),
                             [&](const Spark& spark) { return spark.is_ember && past(spark); });
        std::erase_if(fire.sparks, past);
      }
    }
    return bytes;
  }

  void light(std::span<const Cluster> batch, const FireModel& model) {
    fires_.clear();
    extent_ = {};
    for (const Cluster& cluster : batch) {
      extent_ = hull(extent_, extent_of(cluster));
      for (const Ignition& ignition : cluster) {
        GrowingFire& fire = fires_.emplace_back(GrowingFire{.ember_key = model.ember_key(ignition.number)});
        for (std::size_t index = 0; index < ignition.cells.size(); ++index)
          fire.sparks.push_back({ignition.cells[index], model.ticks_within(ignition.delay_s(index))});
      }
    }
    reach_ = std::max(first_reach, reach_ / 2);
    frame();
  }

  void frame() {
    terms_.inner =
        window_steps.cells_of(window_steps.tiles_over(intersection(extent_.grown(reach_), terms_.grid)));
    terms_.window = terms_.inner.grown(longest_link);
  }

  void widen() {
    const Box before = terms_.window;
    reach_ *= 2;
    frame();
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
      give_up("a fire under changing weather spans more than the limit of ", counted(INT32_MAX, "cell"),
              "; use larger cells");
    std::size_t sum = engine_->bytes_for(terms_.window.area());
    for (const GrowingFire& fire : fires_) sum += fire.bytes();
    return sum;
  }

  std::size_t take_through(const FireModel& period) {
    bool begun = false;
    for (std::span<GrowingFire> left = fires_; !left.empty() && bytes() <= share_;) {
      options_.heartbeat(0);
      if (!std::exchange(begun, true)) engine_->begin(period, terms_);
      const std::span some = left.first(std::min(left.size(), fires_between_checks));
      const std::size_t done = engine_->advance(some);
      left = left.subspan(done);
      if (done == some.size()) continue;
      widen();
      begun = false;
    }
    return bytes();
  }

  std::function<std::unique_ptr<PeriodEngine>()> make_engine_;
  LandTiles& land_;
  const BurnOptions& options_;
  std::size_t threads_;
  std::size_t share_ = options_.window_bytes / threads_;
  std::unique_ptr<PeriodEngine> engine_ = make_engine_();
  std::vector<GrowingFire> fires_;
  Box extent_;  ///< Of their ignitions.
  int reach_ = first_reach;
  PeriodTerms terms_;
};

class TimelineBurner final : public Burner {
 public:
  TimelineBurner(Gpu* gpu, std::size_t gpu_bytes, FireModels models, BurnOptions options)
      : models_(models),
        options_(std::move(options)),
        land_(options_.cache_bytes / (link_tiling.cells_of(Cell{}).grown(1).area() * sizeof(LandCell)),
              [landscape = models.front().landscape](Cell tile, int /*layer*/) {
                return landscape->read(link_tiling.cells_of(tile).grown(1));
              }) {
    for (const FireModel& model : models) {
      if (model.duration_ticks() >= stalled)
        refuse("weather.duration is too long for changing weather on cells this small; shorten it");
    }
    const bool with_blazes = options_.products.has_flames() || models.front().spots();
    const int threads = gpu != nullptr ? 1 : options_.threads;
    const auto make_engine = [=, this] {
      return gpu != nullptr ? make_gpu_period_engine(*gpu, gpu_bytes, land_, with_blazes)
                            : make_cpu_period_engine(land_, with_blazes, options_.heartbeat);
    };
    for (int thread = 0; thread < threads; ++thread)
      workers_.emplace_back(make_engine, land_, options_, threads);
  }

  void burn(const NextCluster& next) override {
    on_threads(static_cast<int>(workers_.size()), [&](int thread) {
      for (Batch batch; !(batch = take_batch(next)).empty();)
        workers_[thread].burn(batch, models_.of(batch.front()));
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (BatchBurner& worker : workers_) sum.add(std::exchange(worker.tally, {}));
    return sum;
  }

 private:
  Batch take_batch(const NextCluster& next) {
    const std::scoped_lock lock(taking_);
    Batch batch;
    Box extent;
    while (upcoming_ || (upcoming_ = next())) {
      extent = hull(extent, extent_of(*upcoming_));
      if (!batch.empty() && (upcoming_->front().scenario != batch.front().front().scenario ||
                             std::max(extent.width(), extent.height()) > widest_batch))
        break;
      batch.push_back(std::move(*upcoming_));
      upcoming_.reset();
      if (static_cast<double>(batch.size() * workers_.size()) >=
          clusters_in_batch(models_.of(batch.front()).duration_s))
        break;
    }
    return batch;
  }

  FireModels models_;
  BurnOptions options_;
  LandTiles land_;
  std::deque<BatchBurner> workers_;
  std::mutex taking_;
  std::optional<Cluster> upcoming_;  ///< Handed out, but of another batch.
};

}  // namespace

double clusters_in_batch(double duration_s) {
  const double longer = std::max(1.0, duration_s / (10 * units::hour));
  return 384 / (longer * longer);
}

std::unique_ptr<Burner> make_timeline_burner(Gpu* gpu, std::size_t gpu_bytes, FireModels models,
                                             const BurnOptions& options) {
  return std::make_unique<TimelineBurner>(gpu, gpu_bytes, models, options);
}

}  // namespace burnscape

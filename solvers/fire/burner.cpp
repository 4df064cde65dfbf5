#include "solvers/fire/burner.hpp"

#include <deque>

#include "core/errors.hpp"
#include "kernels/threads.hpp"
#include "solvers/fire/cluster_sweeper.hpp"

namespace burnscape {
namespace {

template <class Tick>
class CpuBurner final : public Burner {
 public:
  CpuBurner(FireModels models, BurnOptions options)
      : options_(std::move(options)), links_(models, options_.cache_bytes, options_.products.has_flames()) {
    for (int thread = 0; thread < options_.threads; ++thread) workers_.emplace_back(links_, options_);
  }

  void burn(const NextCluster& next) override {
    for (std::atomic<bool> any_too_large = true; any_too_large.exchange(false);) {
      on_threads(options_.threads, [&](int thread) {
        Worker& worker = workers_[thread];
        for (std::optional<Cluster> cluster; !any_too_large && (cluster = next());) {
          if (burn_within(options_.window_bytes / options_.threads, *cluster, worker)) continue;
          worker.too_large = std::move(*cluster);
          any_too_large = true;
        }
      });
      for (Worker& worker : workers_) {
        if (!worker.too_large.empty()) burn_alone(std::exchange(worker.too_large, {}), worker);
      }
    }
  }

  Tally take_tally() override {
    Tally sum;
    for (Worker& worker : workers_) sum.add(std::exchange(worker.tally, {}));
    return sum;
  }

 private:
  struct alignas(64) Worker {
    Worker(LinkStore<Tick>& links, const BurnOptions& options) : sweeper(links, options) {}

    ClusterSweeper<Tick> sweeper;
    Tally tally;
    Cluster too_large;  ///< For this thread's share of the memory.
  };

  bool burn_within(std::size_t bytes, const Cluster& cluster, Worker& worker) {
    if (!worker.sweeper.burn(cluster, bytes, worker.tally)) return false;
    options_.spill_if_full(worker.tally);
    return true;
  }

  /// With all the threads' memory, and in ever smaller parts.
  void burn_alone(Cluster cluster, Worker& worker) {
    for (Worker& other : workers_) other.sweeper.release();
    for (std::vector<Cluster> parts{std::move(cluster)}; !parts.empty();) {
      const Cluster part = std::move(parts.back());
      parts.pop_back();
      if (burn_within(options_.window_bytes, part, worker)) continue;
      if (part.size() == 1) {
        const Vec2 place = links_.grid().centre_of(part.front().origin());
        throw OverBudget(concat("the fire from x ", place.x, ", y ", place.y),
                         worker.sweeper.estimate_bytes(part, options_.window_bytes));
      }
      const auto middle = part.begin() + std::ssize(part) / 2;
      parts.emplace_back(part.begin(), middle);
      parts.emplace_back(middle, part.end());
    }
    worker.sweeper.release();
  }

  BurnOptions options_;
  LinkStore<Tick> links_;
  std::deque<Worker> workers_;
};

}  // namespace

std::unique_ptr<Burner> make_cpu_burner(FireModels models, const BurnOptions& options) {
  if (models.fit_narrow_lanes()) return std::make_unique<CpuBurner<std::uint16_t>>(models, options);
  return std::make_unique<CpuBurner<std::uint32_t>>(models, options);
}

Tally burn_all(Burner& burner, const IgnitionSource& ignitions) {
  std::atomic<std::int64_t> next = 0;
  burner.burn([&]() -> std::optional<Cluster> {
    const std::int64_t index = next++;
    if (index >= ignitions.cluster_count()) return std::nullopt;
    return ignitions.cluster(index);
  });
  Tally tally = burner.take_tally();
  tally.sort_by_ignition();
  return tally;
}

}  // namespace burnscape

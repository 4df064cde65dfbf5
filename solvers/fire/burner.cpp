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
  CpuBurner(const FireModel& model, const BurnOptions& options) : links_(model, options.cache_bytes) {
    for (int thread = 0; thread < options.threads; ++thread)
      workers_.emplace_back(links_, options.keep_arrivals);
  }

  void burn(const NextCluster& next) override {
    on_threads(static_cast<int>(workers_.size()), [&](int thread) {
      while (const std::optional<Cluster> cluster = next()) workers_[thread].burn(*cluster);
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (Worker& worker : workers_) sum.add(std::exchange(worker.tally, {}));
    return sum;
  }

 private:
  struct alignas(64) Worker {
    Worker(LinkStore<Tick>& links, bool keep_arrivals) : sweeper(links, keep_arrivals) {}

    void burn(const Cluster& cluster) {
      try {
        sweeper.burn(cluster, tally);
      } catch (const std::bad_alloc&) {
        const Cell origin = cluster.front().origin();
        give_up("the fires around column ", origin.column, ", row ", origin.row,
                " do not fit in memory; use fewer threads or ranks on each node, or a shorter duration");
      }
    }

    ClusterSweeper<Tick> sweeper;
    Tally tally;
  };

  LinkStore<Tick> links_;
  std::deque<Worker> workers_;
};

}  // namespace

std::unique_ptr<Burner> make_cpu_burner(const FireModel& model, const BurnOptions& options) {
  if (model.fits_narrow_lanes()) return std::make_unique<CpuBurner<std::uint16_t>>(model, options);
  return std::make_unique<CpuBurner<std::uint32_t>>(model, options);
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

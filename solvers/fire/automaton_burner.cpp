#include "solvers/fire/automaton_burner.hpp"

#include "core/errors.hpp"
#include "kernels/threads.hpp"
#include "solvers/fire/automaton.hpp"
#include "solvers/fire/pace_store.hpp"

namespace burnscape {
namespace {

constexpr int first_reach = 96;
/// This also keeps items within 32 bits.
constexpr std::size_t most_automaton_bytes = std::size_t{64} << 30;

class AutomatonBurner final : public Burner {
 public:
  AutomatonBurner(Gpu* gpu, std::size_t gpu_bytes, FireModels models, const BurnOptions& options)
      : gpu_(gpu),
        gpu_bytes_(gpu_bytes),
        models_(models),
        options_(options),
        paces_(models, options.cache_bytes),
        tallies_(gpu != nullptr ? 1 : options.threads) {}

  void burn(const NextCluster& next) override {
    on_threads(static_cast<int>(tallies_.size()), [&](int thread) {
      while (const std::optional<Cluster> cluster = next()) burn_cluster(*cluster, tallies_[thread]);
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (Tally& tally : tallies_) sum.add(std::exchange(tally, {}));
    return sum;
  }

 private:
  /// A cluster that outgrows its window burns again in one with twice the reach.
  void burn_cluster(const Cluster& cluster, Tally& tally) {
    const FireModel& model = models_.of(cluster);
    const Box grid = model.landscape->grid().box();
    for (int reach = first_reach;; reach *= 2) {
      const Box window = model.automaton.mapping == AutomatonMapping::grid
                             ? grid
                             : intersection(extent_of(cluster).grown(reach), grid);
      const std::size_t bytes = Automaton::bytes_for(window, cluster, options_.keep_arrivals);
      if (bytes > most_automaton_bytes) {
        give_up("the automaton would need ", bytes >> 30,
                " GB for one cluster; use a smaller fire.automaton.cluster, ",
                "the front mapping, or fire.method: travel-time");
      }
      const Processor processor(1, bytes <= gpu_bytes_ ? gpu_ : nullptr);
      // Of a state on a GPU, the host holds only the paces and what it reads back.
      const bool light = processor.gpu() != nullptr && !options_.keep_arrivals;
      const std::size_t host_bytes = tallies_.size() * (light ? bytes / 4 : bytes + bytes / 4);
      if (host_bytes > options_.window_bytes) throw OverBudget("a cluster of the automaton", host_bytes);
      const Raster<Pace> paces = paces_.read(window.grown(automaton_reach), cluster.front().scenario);
      Automaton automaton(processor, model, paces, cluster, options_.keep_arrivals);
      if (!automaton.burn(options_.heartbeat)) continue;
      automaton.add_to(tally, options_.products.planes);
      tally.clusters_left_to_cpu += processor.gpu() != gpu_ ? 1 : 0;
      options_.spill_if_full(tally);
      return;
    }
  }

  Gpu* gpu_;
  std::size_t gpu_bytes_;
  FireModels models_;
  BurnOptions options_;
  PaceStore paces_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::unique_ptr<Burner> make_automaton_burner(Gpu* gpu, std::size_t gpu_bytes, FireModels models,
                                              const BurnOptions& options) {
  return std::make_unique<AutomatonBurner>(gpu, gpu_bytes, models, options);
}

}  // namespace burnscape

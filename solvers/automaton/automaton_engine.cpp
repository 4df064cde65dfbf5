#include "solvers/automaton/automaton_engine.hpp"

#include "base/errors.hpp"
#include "kernels/device/threads.hpp"
#include "solvers/automaton/automaton.hpp"
#include "solvers/spread/metric_store.hpp"

namespace burnscape {
namespace {

constexpr int first_reach = 96;
/// This limit also keeps the items' indices within 32 bits.
constexpr std::size_t max_automaton_bytes = std::size_t{64} << 30;

class AutomatonEngine final : public SpreadEngine {
 public:
  AutomatonEngine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems, const BurnOptions& options)
      : gpu_(gpu),
        gpu_bytes_(gpu_bytes),
        problems_(problems),
        options_(options),
        metrics_(problems, options.cache_bytes),
        tallies_(gpu != nullptr ? 1 : options.threads) {}

  void burn(const NextBatch& next) override {
    on_threads(static_cast<int>(tallies_.size()), [&](int thread) {
      while (const std::optional<FireBatch> batch = next()) burn_batch(*batch, tallies_[thread]);
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (Tally& tally : tallies_) sum.add(std::exchange(tally, {}));
    return sum;
  }

 private:
  /// Burns a batch. If it outgrows its window, it burns again in one with twice the reach.
  void burn_batch(const FireBatch& batch, Tally& tally) {
    const SpreadProblem& problem = problems_.of(batch);
    const Box grid = problem.landscape->grid().box();
    for (int reach = first_reach;; reach *= 2) {
      const Box window = problem.automaton.mapping == AutomatonMapping::grid
                             ? grid
                             : intersection(extent_of(batch).grown(reach), grid);
      const std::size_t bytes = Automaton::bytes_for(window, batch, options_.keep_arrivals);
      if (bytes > max_automaton_bytes) {
        throw RunError(concat("the automaton would need ", bytes >> 30,
                              " GB for one cluster; use a smaller fire.automaton.cluster, ",
                              "the front mapping, or fire.method: travel-time"));
      }
      const Executor executor(1, bytes <= gpu_bytes_ ? gpu_ : nullptr);
      // When the state is on a GPU, the host holds only the metrics and what it reads back.
      const bool on_device = executor.gpu() != nullptr && !options_.keep_arrivals;
      const std::size_t host_bytes = tallies_.size() * (on_device ? bytes / 4 : bytes + bytes / 4);
      if (host_bytes > options_.window_bytes) throw OverBudget("a cluster of the automaton", host_bytes);
      const Raster<TravelTimeMetric> metrics =
          metrics_.read(window.grown(automaton_reach), batch.front().scenario);
      Automaton automaton(executor, problem, metrics, batch, options_.keep_arrivals);
      if (!automaton.burn(options_.heartbeat)) continue;
      automaton.add_to(tally, options_.products);
      tally.batches_left_to_cpu += executor.gpu() != gpu_ ? 1 : 0;
      options_.spill_if_full(tally);
      return;
    }
  }

  Gpu* gpu_;
  std::size_t gpu_bytes_;
  SpreadProblems problems_;
  BurnOptions options_;
  MetricStore metrics_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_automaton_engine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems,
                                                    const BurnOptions& options) {
  return std::make_unique<AutomatonEngine>(gpu, gpu_bytes, problems, options);
}

}  // namespace burnscape

#include "solvers/spread/spread_engine.hpp"

#include <deque>

#include "base/errors.hpp"
#include "kernels/device/threads.hpp"
#include "solvers/spread/batch_sweeper.hpp"

namespace burnscape {
namespace {

template <class Tick>
class CpuLanesEngine final : public SpreadEngine {
 public:
  CpuLanesEngine(SpreadProblems problems, BurnOptions options)
      : options_(std::move(options)), links_(problems, options_.cache_bytes, options_.products.has_flames()) {
    for (int thread = 0; thread < options_.threads; ++thread) workers_.emplace_back(links_, options_);
  }

  void burn(const NextBatch& next) override {
    for (std::atomic<bool> any_too_large = true; any_too_large.exchange(false);) {
      on_threads(options_.threads, [&](int thread) {
        Worker& worker = workers_[thread];
        for (std::optional<FireBatch> batch; !any_too_large && (batch = next());) {
          if (burn_within(options_.window_bytes / options_.threads, *batch, worker)) continue;
          worker.too_large = std::move(*batch);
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

  void release_windows() override {
    for (Worker& worker : workers_) worker.sweeper.release();
  }

 private:
  struct alignas(64) Worker {
    Worker(LinkStore<Tick>& links, const BurnOptions& options) : sweeper(links, options) {}

    BatchSweeper<Tick> sweeper;
    Tally tally;
    FireBatch too_large;  ///< A batch that did not fit this thread's share of the memory.
  };

  bool burn_within(std::size_t bytes, const FireBatch& batch, Worker& worker) {
    if (!worker.sweeper.burn(batch, bytes, worker.tally)) return false;
    options_.spill_if_full(worker.tally);
    return true;
  }

  /// Burns a batch with all the threads' memory, halving it until the parts fit.
  void burn_alone(FireBatch batch, Worker& worker) {
    release_windows();
    for (std::vector<FireBatch> parts{std::move(batch)}; !parts.empty();) {
      const FireBatch part = std::move(parts.back());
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

std::unique_ptr<SpreadEngine> make_cpu_lanes_engine(SpreadProblems problems, const BurnOptions& options) {
  if (problems.fit_narrow_lanes()) return std::make_unique<CpuLanesEngine<std::uint16_t>>(problems, options);
  return std::make_unique<CpuLanesEngine<std::uint32_t>>(problems, options);
}

Tally burn_all(SpreadEngine& engine, const IgnitionSource& ignitions) {
  std::atomic<std::int64_t> next = 0;
  engine.burn([&]() -> std::optional<FireBatch> {
    const std::int64_t index = next++;
    if (index >= ignitions.batch_count()) return std::nullopt;
    return ignitions.batch(index);
  });
  Tally tally = engine.take_tally();
  tally.sort_by_ignition();
  return tally;
}

}  // namespace burnscape

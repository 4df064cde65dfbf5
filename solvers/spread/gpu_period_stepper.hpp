#pragma once

#include <memory>
#include <span>

#include "kernels/device/gpu.hpp"
#include "kernels/spread/period_spread.hpp"
#include "kernels/spread/stencil_table.hpp"
#include "solvers/spread/metric_store.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A GrowingFire is one fire's state between two periods.
struct GrowingFire {
  std::vector<BurnedCell> burned;
  std::vector<Crossing> crossings;
  /// The last `ignitions_due` of them fall within this period.
  std::vector<PendingIgnition> pending_ignitions;
  std::size_t ignitions_due = 0;
  std::vector<PendingIgnition> landed;  ///< The embers that have landed, whether or not they started a fire.
  std::uint32_t ember_key = 0;

  [[nodiscard]] std::span<const PendingIgnition> due() const {
    return std::span(pending_ignitions).last(ignitions_due);
  }
  [[nodiscard]] std::size_t bytes() const {
    return burned.capacity() * sizeof(BurnedCell) + crossings.capacity() * sizeof(Crossing) +
           (pending_ignitions.capacity() + landed.capacity()) * sizeof(PendingIgnition);
  }
};

/// A PeriodStepper takes fires through one period on a GPU. It throws std::bad_alloc if one does not fit.
class PeriodStepper {
 public:
  virtual ~PeriodStepper() = default;

  /// Starts a period. The problem must stay alive until the next call. The stepper fills in the terms'
  /// pointers.
  virtual void begin(const SpreadProblem& problem, const PeriodTerms& terms) = 0;
  /// Takes fires through the period in order, and returns how many it finished. If that is not all, the next
  /// is unchanged and needs a larger window.
  virtual std::size_t advance(std::span<GrowingFire> fires) = 0;
};

std::unique_ptr<PeriodStepper> make_gpu_period_stepper(Gpu& gpu, std::size_t gpu_bytes,
                                                       bool with_flame_params);

}  // namespace burnscape

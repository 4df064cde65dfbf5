#pragma once

#include "model/head_fire.hpp"
#include "tally/products.hpp"

/// The one place where burned cells become products. Every engine calls `accumulate`, on both back ends. An
/// engine counts only how many fires burned each cell and how many cells each fire burned, in its own fastest
/// way.
namespace burnscape {

/// AreaSteps are the times, in rising ticks, at which a calibration wants each fire's area. The last is the
/// duration.
struct AreaSteps {
  int count = 0;
  std::uint32_t ticks[max_area_steps]{};

  /// Returns the index of the first time at or after `arrival`.
  [[nodiscard]] BURNSCAPE_HD int step_of(std::uint32_t arrival) const {
    int step = count - 1;
    while (step > 0 && ticks[step - 1] >= arrival) --step;
    return step;
  }
};

/// A SumPlan says which sums a run wants, in a form that can be copied to a GPU.
struct SumPlan {
  SumLayers layers;
  FlameBreaks breaks;
  AreaSteps area_steps;

  /// Returns how many sums each fire has. Sum i is the number of cells that it burned in area step i.
  [[nodiscard]] BURNSCAPE_HD int fire_sums() const { return area_steps.count; }
  [[nodiscard]] BURNSCAPE_HD bool wants_any() const { return layers.count > 0 || fire_sums() > 0; }
};

/// A BatchWeight is the fixed-point weight of each fire of a batch, and its square divided by the unit
/// weight.
struct BatchWeight {
  std::uint64_t weight = 1;
  std::uint64_t square = 1;
};

/// A CellBurn is a view of what some fires of one batch did to one cell. A vector engine shows all its lanes
/// at once, and a scalar engine one.
template <class Tick, int lanes>
struct CellBurn {
  Cell cell;
  const Tick* left;      ///< For each lane, `at_ignition` less the arrival time; 0 if the fire never came.
  const Tick* flame_cm;  ///< For each lane, 0 if the fire never came. Read only if flames are wanted.
  std::uint32_t at_ignition;  ///< One more than the duration, in ticks.
  std::uint32_t fires;        ///< The number of lanes whose fire came.
  std::uint32_t earlier = 0;  ///< The number of the batch's fires that earlier calls showed in this cell.
};

/// Adds one cell to all the sums of a plan, through `sums.add_to_cell(cell, layer, value)` and
/// `sums.add_to_fire(lane, sum, value)`. Values are integers, so no total depends on the order of the calls.
template <class Tick, int lanes, class Sums>
BURNSCAPE_HD void accumulate(const CellBurn<Tick, lanes>& burn, BatchWeight each, const SumPlan& plan,
                             const Sums& sums) {
  const SumLayers& layers = plan.layers;
  if (layers.weight >= 0) sums.add_to_cell(burn.cell, layers.weight, each.weight * burn.fires);
  // Over a batch's calls, these increments add up to the square of its count in the cell.
  if (layers.squares >= 0)
    sums.add_to_cell(burn.cell, layers.squares, each.square * burn.fires * (burn.fires + 2 * burn.earlier));
  if (layers.flames >= 0) {
    std::uint32_t total_cm = 0;
    for (int lane = 0; lane < lanes; ++lane) total_cm += burn.flame_cm[lane];
    sums.add_to_cell(burn.cell, layers.flames, each.weight * total_cm);
    for (int index = 0; index < plan.breaks.count; ++index) {
      Tick reaching = 0;
      for (int lane = 0; lane < lanes; ++lane)
        reaching += burn.flame_cm[lane] >= plan.breaks.cm[index] ? 1 : 0;
      // Breaks rise, so no flame reaches a later one either.
      if (reaching == 0) break;
      sums.add_to_cell(burn.cell, layers.flames + 1 + index, each.weight * reaching);
    }
  }
  if (layers.intensity >= 0) {
    std::uint32_t total_kw_m = 0;
    for (int lane = 0; lane < lanes; ++lane)
      total_kw_m +=
          truncated(at_most(byram_intensity_kw_m(static_cast<float>(burn.flame_cm[lane])), 1e7F) + 0.5F);
    sums.add_to_cell(burn.cell, layers.intensity, each.weight * total_kw_m);
  }
  for (int lane = 0; lane < lanes && plan.area_steps.count > 0; ++lane) {
    if (burn.left[lane] != 0)
      sums.add_to_fire(lane, plan.area_steps.step_of(burn.at_ignition - burn.left[lane]), 1);
  }
}

}  // namespace burnscape

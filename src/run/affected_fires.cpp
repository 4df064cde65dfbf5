#include "run/affected_fires.hpp"

#include "solvers/spread/metric_store.hpp"

namespace burnscape {

AffectedFires::AffectedFires(SpreadProblems base, std::shared_ptr<ChangedGround> changed)
    : base_(std::move(base)),
      changed_(std::move(changed)),
      linked_(cached_tiles,
              [this](Cell scar_tile, int scenario) { return linked_cells(scar_tile, scenario); }) {}

ScarRows AffectedFires::linked_cells(Cell scar_tile, int scenario) const {
  const SpreadProblem problem = base_[scenario];
  const Raster<TravelTimeMetric> metrics =
      compute_metrics(problem, problem.landscape->read(scar_tiling.cells_of(scar_tile)), false).metrics;
  return changed_->linked_cells(scar_tile, [&](Cell cell) { return metrics[cell].stencil; });
}

bool AffectedFires::contains(const Ignition& fire, std::span<const FootprintRecord> footprint,
                             std::span<const EmberRecord> embers, const SpreadProblem& problem) {
  // Under changing weather a cell has many stencils, so any link may leave it.
  const bool has_one_stencil = !problem.changes && !problem.varies();
  const auto touches_change = [&](const FootprintRecord& part) {
    return changed_->is_near(part.tile, part.rows) &&
           (!has_one_stencil || without(part.rows, *linked_.get(part.tile, problem.links_from)) != part.rows);
  };
  return std::ranges::any_of(footprint, touches_change) ||
         std::ranges::any_of(fire.cells, [&](Cell cell) { return changed_->has_changed(cell); }) ||
         std::ranges::any_of(embers,
                             [&](const EmberRecord& ember) { return changed_->has_changed(ember.to); });
}

}  // namespace burnscape

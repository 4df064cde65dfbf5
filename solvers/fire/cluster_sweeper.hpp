#pragma once

#include "core/tally.hpp"
#include "solvers/fire/window.hpp"

namespace burnscape {

/// Burns clusters on one thread. Cells whose times have changed are swept in turning directions until none
/// is left, which gives every fire its shortest paths over the links, whatever the order.
template <class Tick>
class ClusterSweeper {
 public:
  ClusterSweeper(LinkStore<Tick>& links, bool keep_arrivals)
      : model_(links.model()), window_(links), keep_arrivals_(keep_arrivals) {}

  void burn(const Cluster& cluster, Tally& tally);

 private:
  /// Lights a lane. False when the ignition lies wholly on no data, and so is no fire.
  bool ignite(const Ignition& ignition, int lane, Box& lit);
  /// These three return the box of the cells that they relaxed.
  Box sweep(Box pending, bool southward);
  Box sweep_row(int row, bool eastward, Box& pending);
  Box relax_segment(Cell west_end, bool eastward);
  LaneTotals harvest(CountTiles& counts);
  [[nodiscard]] Raster<float> arrival_minutes(int lane) const;

  const FireModel& model_;
  Window<Tick> window_;
  bool keep_arrivals_;
  LaneKernels<Tick> kernels_ = lane_kernels<Tick>();
  Tick at_ignition_ = static_cast<Tick>(model_.duration_ticks() + 1);
};

}  // namespace burnscape

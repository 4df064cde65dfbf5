#pragma once

#include <bitset>

#include "solvers/spread/spread_engine.hpp"
#include "solvers/spread/window.hpp"

namespace burnscape {

/// Burns clusters on one thread. Cells whose times have changed are swept in turning directions until none
/// is left, which gives every fire its shortest paths over the links, whatever the order.
template <class Tick>
class BatchSweeper {
 public:
  BatchSweeper(LinkStore<Tick>& links, const BurnOptions& options)
      : problems_(links.problems()),
        options_(options),
        window_(links, options.keep_arrivals, options.products.has_flames()) {}

  /// False, with nothing added to the tally, if the fires need more than `max_bytes`.
  bool burn(const FireBatch& batch, std::size_t max_bytes, Tally& tally);
  /// What a cluster that outgrew `max_bytes` would need, from the part of its duration that does fit.
  std::size_t estimate_bytes(const FireBatch& batch, std::size_t max_bytes);
  /// Gives its memory back.
  void release() { window_.release(); }

 private:
  /// Fills the window with fires that start with so many ticks left, and returns the mask of the lanes that
  /// are fires. Nothing, and the window released, if they outgrow `max_bytes`.
  std::optional<std::uint32_t> spread(const FireBatch& batch, Tick ticks, std::size_t max_bytes);
  /// Lights a lane. False when the ignition lies wholly on no data, and so is no fire.
  bool ignite(const Ignition& ignition, int lane, Tick ticks, Box& ignited);
  /// These three return the box of the cells that they relaxed, or lit with embers.
  Box sweep(Box pending, bool southward);
  Box sweep_row(int row, bool eastward, Box& pending);
  Box relax_segment(Cell west_end, bool eastward);
  Box throw_embers(Cell west_end, std::uint64_t cells, const LinkTile<Tick>& tile);

  SpreadProblems problems_;
  const BurnOptions& options_;
  Window<Tick> window_;
  LaneKernels<Tick> kernels_ = lane_kernels<Tick>();

  EmberKeys ember_keys_;
};

}  // namespace burnscape

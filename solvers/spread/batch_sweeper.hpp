#pragma once

#include "solvers/spread/spread_engine.hpp"
#include "solvers/spread/window.hpp"

namespace burnscape {

/// A BatchSweeper burns batches on one thread. It relaxes the cells whose times have changed, sweeping in
/// alternating directions until none is left. This is the Bellman-Ford method, so every fire gets its
/// shortest paths over the links, whatever the order.
template <class Tick>
class BatchSweeper {
 public:
  BatchSweeper(LinkStore<Tick>& links, const BurnOptions& options)
      : options_(options), window_(links, options.keep_arrivals, options.products.has_flames()) {}

  /// Burns a batch into a tally. Returns false, having added nothing, if the fires need more than
  /// `max_bytes`.
  bool burn(const SpreadProblem& problem, const FireBatch& batch, std::size_t max_bytes, Tally& tally);
  [[nodiscard]] std::size_t bytes() const { return window_.bytes(); }
  void release() { window_.release(); }

 private:
  /// Fills the window with a batch's fires, and returns the mask of the lanes that lie on
  /// the map. If they outgrow `max_bytes`, it releases the window and returns nothing.
  std::optional<std::uint32_t> spread(const SpreadProblem& problem, const FireBatch& batch,
                                      std::size_t max_bytes);
  /// Ignites a lane. Returns false if the ignition lies wholly on no data, and so is no fire.
  bool ignite(const SpreadProblem& problem, const Ignition& ignition, int lane, Box& ignited);
  /// These four return the box of the cells that they relaxed, or ignited with embers.
  Box sweep(Box pending, bool southward);
  Box sweep_row(int row, bool eastward, Box& pending);
  Box relax_segment(Cell west_end, bool eastward);
  Box throw_embers(Cell west_end, std::uint64_t cells, const LinkTile<Tick>& tile);

  const BurnOptions& options_;
  Window<Tick> window_;
  LaneKernels<Tick> kernels_ = lane_kernels<Tick>();
  EmberKeys ember_keys_;
};

}  // namespace burnscape

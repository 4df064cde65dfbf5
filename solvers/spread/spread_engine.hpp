#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "solvers/spread/spread_problem.hpp"
#include "tally/products.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// NextBatch returns a batch to burn, or nothing when it has no more for now. Several threads may call it at
/// once.
using NextBatch = std::function<std::optional<FireBatch>()>;

/// An engine calls its Heartbeat many times a second, from any thread, with about how many cells its current
/// fires have reached, or 0 if it cannot tell. The callee may abandon those fires by throwing.
using Heartbeat = std::function<void(std::int64_t cells)>;

/// BurnOptions say what an engine keeps of its fires, and in how much memory. Sizes are for all threads
/// together.
struct BurnOptions {
  int threads = 1;
  bool keep_arrivals = false;  ///< Keep each fire's arrival times and its list of embers.
  Products products;
  std::size_t cache_bytes = std::size_t{1} << 30;  ///< For cached metrics and links.
  std::size_t window_bytes = SIZE_MAX;  ///< For the fires now burning. One that needs more throws OverBudget.
  std::size_t tally_bytes = SIZE_MAX;
  /// Receives a tally that has outgrown its share of `tally_bytes`. Any thread may call it, and the tally may
  /// hold part of a batch.
  std::function<void(const Tally&)> spill;
  Heartbeat heartbeat = [](std::int64_t /*cells*/) {};

  void spill_if_full(Tally& tally) const {
    // Scars come with every fire, so a limit of their own keeps memory from growing with the seasons.
    constexpr std::size_t max_scars = 16'384;
    if (tally.bytes() <= tally_bytes / threads && tally.scars.size() <= max_scars) return;
    spill(tally);
    const std::int64_t left_to_cpu = tally.batches_left_to_cpu;
    tally = {};
    tally.batches_left_to_cpu = left_to_cpu;
  }
};

/// A SpreadEngine burns batches of fires on one rank, and tallies what they burn.
class SpreadEngine {
 public:
  virtual ~SpreadEngine() = default;

  /// Burns batches until `next` has no more. After an exception the engine must not be used again.
  virtual void burn(const NextBatch& next) = 0;
  /// Returns what has burned since the last call and was not spilled.
  virtual Tally take_tally() = 0;
  /// Frees the host memory in which fires burn, so that another engine can use that part of the budget.
  virtual void release_windows() {}
};

/// Burns some batches, and leaves them in the engine's tally.
void burn_each(SpreadEngine& engine, std::span<const FireBatch> batches);

/// Burns all of a source's batches, on this rank alone.
Tally burn_all(SpreadEngine& engine, const IgnitionSource& ignitions);

}  // namespace burnscape

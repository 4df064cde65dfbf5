#include "solvers/spread/spread_engine.hpp"

#include <atomic>

namespace burnscape {

void burn_each(SpreadEngine& engine, std::span<const FireBatch> batches) {
  std::atomic<std::size_t> next = 0;
  engine.burn([&]() -> std::optional<FireBatch> {
    const std::size_t index = next++;
    return index < batches.size() ? std::optional(batches[index]) : std::nullopt;
  });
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

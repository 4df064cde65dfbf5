#include "run/speedup.hpp"

#include "comm/collectives.hpp"

namespace burnscape {
namespace {

struct Count {
  double largest = 0;
  std::int64_t columns = 0;
  std::int64_t suspect = 0;
};

/// Counts the columns in which a patch's weight is at least a half, so that overlaps are not counted twice.
void count_patch(const PatchStore& store, Cell patch, const WeatherWind& wind, Count& count) {
  Raster<Vec2> sum(store.layout().weighted_columns_of(patch));
  Raster<std::uint8_t> mapped;
  for (const WindTerm term : wind.terms) {
    std::optional<WindField> field = store.find(patch, term.field);
    if (!field) return;
    for_each_cell(sum.box(), [&](Cell column) {
      sum[column] = sum[column] + term.factor * widen(field->velocity_ms[column]);
    });
    mapped = std::move(field->mapped);
  }
  for_each_cell(sum.box(), [&](Cell column) {
    if (mapped[column] == 0 || store.layout().weight(patch, column) < 0.5) return;
    const double speedup = length(sum[column]) / wind.speed_ms;
    count.largest = std::max(count.largest, speedup);
    ++count.columns;
    count.suspect += speedup > Speedup::suspect ? 1 : 0;
  });
}

}  // namespace

Speedup measure_speedup(Communicator& comm, const PatchStore& store, const Raster<PatchState>& states,
                        std::span<const WeatherWind> winds) {
  Speedup speedup;
  for (const WeatherWind& wind : winds) {
    Count own;
    for (std::int64_t index = comm.rank(); index < states.box().area(); index += comm.size()) {
      const Cell patch = states.box().cell_at(index);
      if (states[patch] == PatchState::solved) count_patch(store, patch, wind, own);
    }
    const auto columns = static_cast<double>(std::max<std::int64_t>(1, sum_over_ranks(comm, own.columns)));
    speedup = {
        std::max(speedup.largest, max_over_ranks(comm, own.largest)),
        std::max(speedup.suspect_share, static_cast<double>(sum_over_ranks(comm, own.suspect)) / columns)};
  }
  return speedup;
}

}  // namespace burnscape

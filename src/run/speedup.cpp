#include "run/speedup.hpp"

#include <map>

#include "comm/collectives.hpp"

namespace burnscape {
namespace {

struct Count {
  double largest = 0;
  std::int64_t columns = 0;
  std::int64_t suspect = 0;
};

/// Counts the columns in which a patch's weight is at least a half, so that overlaps are not counted twice.
void count_patch(const PatchStore& store, Cell patch, const WeatherWind& wind,
                 std::map<int, WindField>& fields, Count& count) {
  const Raster<double> weights = store.layout().weights(patch, store.layout().weighted_columns_of(patch));
  Raster<Vec2> sum(weights.box());
  // Winds that are sums of the same fields come one after another, so only the last wind's fields are kept.
  std::erase_if(fields, [&](const auto& known) {
    return std::ranges::count(wind.terms, known.first, &WindTerm::field) == 0;
  });
  for (const WindTerm term : wind.terms) {
    if (!fields.contains(term.field)) {
      std::optional<WindField> field = store.find(patch, term.field);
      if (!field) return;
      fields[term.field] = std::move(*field);
    }
    const Raster<Vec2f>& velocity_ms = fields[term.field].velocity_ms;
    for_each_cell(sum.box(),
                  [&](Cell column) { sum[column] = sum[column] + term.factor * widen(velocity_ms[column]); });
  }
  const Raster<std::uint8_t>& mapped = fields.begin()->second.mapped;
  for_each_cell(sum.box(), [&](Cell column) {
    if (mapped[column] == 0 || weights[column] < 0.5) return;
    const double speedup = length(sum[column]) / wind.speed_ms;
    count.largest = std::max(count.largest, speedup);
    ++count.columns;
    count.suspect += speedup > Speedup::suspect ? 1 : 0;
  });
}

}  // namespace

Speedup measure_speedup(Communicator& comm, const PatchStore& store, const Raster<PatchState>& states,
                        std::span<const WeatherWind> winds) {
  std::vector<Count> counts(winds.size());
  for (std::int64_t index = comm.rank(); index < states.box().area(); index += comm.size()) {
    const Cell patch = states.box().cell_at(index);
    if (states[patch] != PatchState::solved) continue;
    std::map<int, WindField> fields;
    for (std::size_t wind = 0; wind < winds.size(); ++wind)
      count_patch(store, patch, winds[wind], fields, counts[wind]);
  }
  Speedup speedup;
  for (const Count& own : counts) {
    const auto columns = static_cast<double>(std::max<std::int64_t>(1, sum_over_ranks(comm, own.columns)));
    speedup = {
        std::max(speedup.largest, max_over_ranks(comm, own.largest)),
        std::max(speedup.suspect_share, static_cast<double>(sum_over_ranks(comm, own.suspect)) / columns)};
  }
  return speedup;
}

}  // namespace burnscape

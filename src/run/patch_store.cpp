#include "run/patch_store.hpp"

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "base/tile_cache.hpp"

namespace burnscape {
namespace {

constexpr std::size_t bytes_per_column = 2 * sizeof(Vec2f) + 1;

/// Returns the parts of a field, in the order in which a cache entry stores them.
template <class Field>
auto parts_of(Field& field) {
  return std::tuple(std::span(&field.statistics, 1), field.velocity_ms.values(), field.north.values(),
                    field.mapped.values());
}

WindField calm_over(Box columns) {
  return {Raster<Vec2f>(columns), Raster<Vec2f>(columns, {0, 1}), Raster<std::uint8_t>(columns), {}};
}

class Blend {
 public:
  Blend(PatchStore store, Raster<PatchState> states, std::int64_t cached)
      : store_(std::move(store)),
        states_(std::move(states)),
        patches_(cached, [this](Cell patch, int number) {
          std::optional<WindField> field = store_.find(patch, number);
          if (!field) throw RunError("a solved patch of the wind has gone from the output folder; run again");
          return std::move(*field);
        }) {}

  WindField read(Box columns, std::span<const WindTerm> terms) {
    WindField blend = calm_over(columns);
    for_each_patch(columns, [&](Cell place, const Raster<double>& weights) {
      const int width = weights.box().width();
      for (const WindTerm& term : terms) {
        const std::shared_ptr<const WindField> patch = patches_.get(place, term.field);
        for (Cell first{weights.box().west, weights.box().north};
             width > 0 && first.row < weights.box().south; ++first.row) {
          const Vec2f* solved = &patch->velocity_ms[first];
          const double* weight = &weights[first];
          Vec2f* sum = &blend.velocity_ms[first];
          for (int column = 0; column < width; ++column)
            sum[column] = sum[column] + term.of(solved[column], weight[column]);
          if (&term != terms.data()) continue;
          std::copy_n(&patch->north[first], width, &blend.north[first]);
          std::copy_n(&patch->mapped[first], width, &blend.mapped[first]);
        }
      }
    });
    return blend;
  }

  WindPieces read_pieces(int fields, Box columns) {
    WindPieces all;
    for_each_patch(columns, [&](Cell place, const Raster<double>& weights) {
      all.pieces.push_back({weights.box(), std::ssize(all.weights), std::ssize(all.velocities_ms)});
      std::ranges::copy(weights.values(), std::back_inserter(all.weights));
      for (int field = 0; field < fields; ++field) {
        const std::shared_ptr<const WindField> patch = patches_.get(place, field);
        for_each_cell(weights.box(),
                      [&](Cell column) { all.velocities_ms.push_back(patch->velocity_ms[column]); });
      }
    });
    return all;
  }

 private:
  /// Visits the patches that have land and weight in a box of columns, with their weights there.
  void for_each_patch(Box columns, auto visit) const {
    const PatchLayout& layout = store_.layout();
    for_each_cell(layout.patches_over(columns), [&](Cell place) {
      if (states_[place] == PatchState::unsolved) throw UnsolvedWind();
      if (states_[place] == PatchState::solved)
        visit(place, layout.weights(place, intersection(columns, layout.weighted_columns_of(place))));
    });
  }

  PatchStore store_;
  Raster<PatchState> states_;
  TileCache<WindField> patches_;
};

}  // namespace

std::uint64_t PatchStore::key_of(Cell patch, int number) const {
  return Digest().add(wind_id_).add(patch).add(number).value();
}

void PatchStore::store(Cell patch, int number, const WindField& field) const {
  std::vector<std::byte> entry;
  entry.reserve(sizeof field.statistics + bytes_per_column * field.mapped.values().size());
  const auto append = [&](auto bytes) { entry.insert(entry.end(), bytes.begin(), bytes.end()); };
  std::apply([&](auto... parts) { (append(std::as_bytes(parts)), ...); }, parts_of(field));
  entries_->store(key_of(patch, number), entry);
}

std::optional<WindField> PatchStore::find(Cell patch, int number) const {
  const std::vector<std::byte> entry = entries_->find(key_of(patch, number));
  const Box columns = layout_.columns_of(patch);
  if (entry.size() != sizeof(WindStatistics) + bytes_per_column * columns.area()) return std::nullopt;
  WindField field = calm_over(columns);
  const std::byte* next = entry.data();
  const auto fill = [&](auto part) { next = std::ranges::copy_n(next, std::ssize(part), part.begin()).in; };
  std::apply([&](auto... parts) { (fill(std::as_writable_bytes(parts)), ...); }, parts_of(field));
  return field;
}

MeshWind blend_of(const Grid& mesh, int fields, PatchStore store, Raster<PatchState> states,
                  std::int64_t cached) {
  const auto blend = std::make_shared<Blend>(std::move(store), std::move(states), cached);
  return {.mesh = mesh,
          .read_sum = std::bind_front(&Blend::read, blend),
          .fields = fields,
          .read_pieces = std::bind_front(&Blend::read_pieces, blend, fields)};
}

std::size_t blend_bytes(const PatchLayout& layout, std::int64_t cached) {
  // A patch that is being read is held twice.
  return (cached + 2) * bytes_per_column * layout.widest().area();
}

}  // namespace burnscape

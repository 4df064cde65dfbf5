#include "plan/ignition_lattice.hpp"

#include <algorithm>

#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

std::vector<int> evenly_spaced(int size, int spacing) {
  std::vector<int> places;
  for (std::int64_t place = spacing / 2; place < size; place += spacing)
    places.push_back(static_cast<int>(place));
  return places;
}

std::vector<int> block_middles(int size, int blocks) {
  std::vector<int> places(blocks);
  for (std::int64_t block = 0; block < blocks; ++block) {
    places[block] = static_cast<int>((2 * block + 1) * size / (2 * std::int64_t{blocks}));
  }
  return places;
}

/// Returns how many consecutive lattice lines, up to `max_places`, a batch may span.
int places_per_batch(const std::vector<int>& places, int max_places) {
  if (places.size() < 2) return 1;
  return std::min(max_places, 1 + max_batch_span / std::max(places[1] - places[0], 1));
}

/// Returns the longer side of the squarest rectangle whose area is exactly `size`.
int squarest_width(int size) {
  int width = 1;
  while (width * width < size || size % width != 0) ++width;
  return width;
}

int count_below(const std::vector<int>& places, int limit) {
  return static_cast<int>(std::ranges::lower_bound(places, limit) - places.begin());
}

}  // namespace

IgnitionLattice::IgnitionLattice(Box grid, IgnitionsEvery every, int batch_size)
    : IgnitionLattice(evenly_spaced(grid.width(), every.cells), evenly_spaced(grid.height(), every.cells),
                      batch_size) {}

IgnitionLattice::IgnitionLattice(Box grid, IgnitionGrid blocks, int batch_size)
    : IgnitionLattice(block_middles(grid.width(), blocks.columns), block_middles(grid.height(), blocks.rows),
                      batch_size) {}

IgnitionLattice::IgnitionLattice(std::vector<int> columns, std::vector<int> rows, int batch_size)
    : columns_(std::move(columns)),
      rows_(std::move(rows)),
      block_columns_(places_per_batch(columns_, squarest_width(batch_size))),
      block_rows_(places_per_batch(rows_, batch_size / block_columns_)) {}

Box IgnitionLattice::blocks() const {
  return {0, 0, (points().width() + block_columns_ - 1) / block_columns_,
          (points().height() + block_rows_ - 1) / block_rows_};
}

FeatureCell IgnitionLattice::ignited_at(Cell point) const {
  return {points().index_of(point), {columns_[point.column], rows_[point.row]}};
}

FireBatch IgnitionLattice::batch(std::int64_t index) const {
  const Cell block = cell_along_curve(blocks(), index);
  const Box members{block.column * block_columns_, block.row * block_rows_,
                    (block.column + 1) * block_columns_, (block.row + 1) * block_rows_};
  FireBatch result;
  result.reserve(members.area());
  for_each_cell(intersection(members, points()), [&](Cell point) {
    const FeatureCell ignited = ignited_at(point);
    result.push_back({ignited.ignition, {ignited.cell}});
  });
  return result;
}

std::vector<FeatureCell> IgnitionLattice::cells_within(Box box) const {
  const Box inside{count_below(columns_, box.west), count_below(rows_, box.north),
                   count_below(columns_, box.east), count_below(rows_, box.south)};
  std::vector<FeatureCell> ignited;
  ignited.reserve(inside.area());
  for_each_cell(inside, [&](Cell point) { ignited.push_back(ignited_at(point)); });
  return ignited;
}

}  // namespace burnscape

#include "model/cell_index.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace burnscape {
namespace {

std::pair<int, int> place_of(const FeatureCell& one) { return {one.cell.row, one.cell.column}; }

void sort_by_number(std::vector<FeatureCell>& cells) {
  std::ranges::sort(cells, {}, [](const FeatureCell& one) { return std::pair(one.ignition, place_of(one)); });
}

}  // namespace

CellIndex::CellIndex(std::vector<FeatureCell> cells) : by_place_(std::move(cells)) {
  sort_by_number(by_place_);
  by_place_.erase(std::unique(by_place_.begin(), by_place_.end()), by_place_.end());
  single_cells_ = std::ranges::adjacent_find(by_place_, {}, &FeatureCell::ignition) == by_place_.end();
  std::ranges::sort(by_place_, {},
                    [](const FeatureCell& one) { return std::pair(place_of(one), one.ignition); });
}

std::vector<FeatureCell> CellIndex::cells_within(Box box) const {
  std::vector<FeatureCell> cells;
  for (int row = box.north; row < box.south; ++row) {
    cells.insert(cells.end(), std::ranges::lower_bound(by_place_, std::pair(row, box.west), {}, place_of),
                 std::ranges::lower_bound(by_place_, std::pair(row, box.east), {}, place_of));
  }
  return cells;
}

std::uint64_t CellIndex::fingerprint() const {
  return Digest().add_bytes(std::as_bytes(std::span(by_place_))).value();
}

std::vector<Ignition> CellIndex::features() const {
  std::vector<FeatureCell> cells = by_place_;
  sort_by_number(cells);
  std::vector<Ignition> features;
  for (const FeatureCell& one : cells) {
    if (features.empty() || features.back().number != one.ignition) features.push_back({one.ignition, {}});
    features.back().cells.push_back(one.cell);
  }
  return features;
}

}  // namespace burnscape

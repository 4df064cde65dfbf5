#include "core/cell_index.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace burnscape {
namespace {

std::pair<int, int> place_of(const LitCell& lit) { return {lit.cell.row, lit.cell.column}; }

void sort_by_number(std::vector<LitCell>& lit) {
  std::ranges::sort(lit, {}, [](const LitCell& one) { return std::pair(one.ignition, place_of(one)); });
}

}  // namespace

CellIndex::CellIndex(std::vector<LitCell> lit) : by_place_(std::move(lit)) {
  sort_by_number(by_place_);
  by_place_.erase(std::unique(by_place_.begin(), by_place_.end()), by_place_.end());
  single_cells_ = std::ranges::adjacent_find(by_place_, {}, &LitCell::ignition) == by_place_.end();
  std::ranges::sort(by_place_, {}, [](const LitCell& one) { return std::pair(place_of(one), one.ignition); });
}

std::vector<LitCell> CellIndex::lit_within(Box box) const {
  std::vector<LitCell> lit;
  for (int row = box.north; row < box.south; ++row) {
    lit.insert(lit.end(), std::ranges::lower_bound(by_place_, std::pair(row, box.west), {}, place_of),
               std::ranges::lower_bound(by_place_, std::pair(row, box.east), {}, place_of));
  }
  return lit;
}

std::uint64_t CellIndex::fingerprint() const {
  return Digest().add_bytes(std::as_bytes(std::span(by_place_))).value();
}

std::vector<Ignition> CellIndex::features() const {
  std::vector<LitCell> lit = by_place_;
  sort_by_number(lit);
  std::vector<Ignition> features;
  for (const LitCell& one : lit) {
    if (features.empty() || features.back().number != one.ignition) features.push_back({one.ignition, {}});
    features.back().cells.push_back(one.cell);
  }
  return features;
}

}  // namespace burnscape

#include "plan/ignition_list.hpp"

#include <algorithm>
#include <tuple>

#include "core/hash.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

std::pair<int, int> place_of(const LitCell& lit) { return {lit.cell.row, lit.cell.column}; }

}  // namespace

IgnitionList::IgnitionList(std::vector<LitCell> lit, int cluster_size) : by_place_(std::move(lit)) {
  std::ranges::sort(by_place_, {}, [](const LitCell& one) { return std::pair(one.ignition, place_of(one)); });
  by_place_.erase(std::unique(by_place_.begin(), by_place_.end()), by_place_.end());
  std::vector<Ignition> ignitions;
  for (const LitCell& one : by_place_) {
    if (ignitions.empty() || ignitions.back().number != one.ignition) ignitions.push_back({one.ignition, {}});
    ignitions.back().cells.push_back(one.cell);
  }
  ignition_count_ = std::ssize(ignitions);
  single_cells_ = ignitions.size() == by_place_.size();
  std::ranges::sort(by_place_, {}, [](const LitCell& one) { return std::pair(place_of(one), one.ignition); });
  form_clusters(ignitions, cluster_size);
}

/// Halves the set across its longer side, at a whole number of clusters, until a part is small and compact.
void IgnitionList::form_clusters(std::span<Ignition> ignitions, std::size_t cluster_size) {
  std::vector<std::span<Ignition>> parts;
  if (!ignitions.empty()) parts.push_back(ignitions);
  while (!parts.empty()) {
    const std::span<Ignition> part = parts.back();
    parts.pop_back();
    Box extent;
    for (const Ignition& ignition : part) extent = hull(extent, Box::of(ignition.origin()));
    const bool one_cluster = part.size() <= cluster_size;
    if (one_cluster && std::max(extent.width(), extent.height()) <= widest_cluster) {
      clusters_.emplace_back(std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
      continue;
    }
    const std::size_t half =
        one_cluster ? part.size() / 2 : (part.size() / cluster_size + 1) / 2 * cluster_size;
    const bool wide = extent.width() >= extent.height();
    std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Ignition& one) {
                               return std::pair(wide ? one.origin().column : one.origin().row, one.number);
                             });
    parts.push_back(part.subspan(half));
    parts.push_back(part.first(half));
  }
}

std::uint64_t IgnitionList::fingerprint() const {
  return Digest().add_bytes(std::as_bytes(std::span(by_place_))).value();
}

std::vector<LitCell> IgnitionList::lit_within(Box box) const {
  std::vector<LitCell> lit;
  for (int row = box.north; row < box.south; ++row) {
    lit.insert(lit.end(), std::ranges::lower_bound(by_place_, std::pair(row, box.west), {}, place_of),
               std::ranges::lower_bound(by_place_, std::pair(row, box.east), {}, place_of));
  }
  return lit;
}

}  // namespace burnscape

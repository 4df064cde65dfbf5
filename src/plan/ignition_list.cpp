#include "plan/ignition_list.hpp"

#include "plan/decomposition.hpp"

namespace burnscape {

IgnitionList::IgnitionList(std::vector<LitCell> lit, int cluster_size) : cells_(std::move(lit)) {
  std::vector<Ignition> ignitions = cells_.features();
  ignition_count_ = std::ssize(ignitions);
  for (const Ignition& ignition : ignitions) {
    if (ignition.cells.size() > 1) origins_[ignition.number] = ignition.origin();
  }
  split_into_clusters(std::span(ignitions), cluster_size, [&](std::span<Ignition> part) {
    clusters_.emplace_back(std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
  });
}

Cell IgnitionList::origin_of(const LitCell& lit) const {
  const auto found = origins_.find(lit.ignition);
  return found != origins_.end() ? found->second : lit.cell;
}

}  // namespace burnscape

#include "plan/ignition_list.hpp"

#include "core/hash.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {

IgnitionList::IgnitionList(std::vector<LitCell> lit, int cluster_size, std::span<const double> delays_s)
    : cells_(lit) {
  std::vector<Ignition> ignitions = cells_.features();
  for (std::size_t index = 0; index < delays_s.size(); ++index) {
    Ignition& ignition = *std::ranges::lower_bound(ignitions, lit[index].ignition, {}, &Ignition::number);
    const auto place_of = [](Cell cell) { return std::pair(cell.row, cell.column); };
    const auto cell = std::ranges::lower_bound(ignition.cells, place_of(lit[index].cell), {}, place_of);
    ignition.delays_s.resize(ignition.cells.size(), INFINITY);
    double& delay_s = ignition.delays_s[cell - ignition.cells.begin()];
    delay_s = std::min(delay_s, delays_s[index]);
    delay_digest_ += Digest().add(ignition.number).add(*cell).add(delays_s[index]).value();
  }
  lit = {};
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

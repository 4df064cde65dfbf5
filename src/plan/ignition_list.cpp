#include "plan/ignition_list.hpp"

#include "base/hash.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {

IgnitionList::IgnitionList(std::vector<FeatureCell> ignited, int batch_size, std::span<const double> delays_s)
    : cells_(ignited) {
  std::vector<Ignition> ignitions = cells_.features();
  for (std::size_t index = 0; index < delays_s.size(); ++index) {
    Ignition& ignition = *std::ranges::lower_bound(ignitions, ignited[index].ignition, {}, &Ignition::number);
    const auto place_of = [](Cell cell) { return std::pair(cell.row, cell.column); };
    const auto cell = std::ranges::lower_bound(ignition.cells, place_of(ignited[index].cell), {}, place_of);
    ignition.delays_s.resize(ignition.cells.size(), INFINITY);
    double& delay_s = ignition.delays_s[cell - ignition.cells.begin()];
    delay_s = std::min(delay_s, delays_s[index]);
    delay_digest_ += Digest().add(ignition.number).add(*cell).add(delays_s[index]).value();
  }
  ignited = {};
  ignition_count_ = std::ssize(ignitions);
  for (const Ignition& ignition : ignitions) {
    if (ignition.cells.size() > 1) origins_[ignition.number] = ignition.origin();
  }
  split_into_batches(std::span(ignitions), batch_size, [&](std::span<Ignition> part) {
    batches_.emplace_back(std::make_move_iterator(part.begin()), std::make_move_iterator(part.end()));
  });
}

Cell IgnitionList::origin_of(const FeatureCell& ignited) const {
  const auto found = origins_.find(ignited.ignition);
  return found != origins_.end() ? found->second : ignited.cell;
}

}  // namespace burnscape

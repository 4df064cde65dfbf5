#include "api/risk_totals.hpp"

#include "comm/collectives.hpp"

namespace burnscape {
namespace {

/// Probabilities and flame lengths are summed in this unit, and amounts in this share of their total.
constexpr double fine_unit = 0x1p-70;

/// Hands `take`, on the root, every rank's items, one rank's at a time.
template <class Item, class Take>
void collect(Communicator& comm, const std::vector<Item>& own, Take take) {
  pass_to_root(comm, std::as_bytes(std::span(own)), [&](std::span<const std::byte> bytes) {
    std::ranges::for_each(from_bytes<Item>(bytes), take);
  });
}

}  // namespace

void RiskByFire::add(const FireRecord& fire, std::uint64_t weight, const Records& records) {
  const std::span<const DistrictRecord> met = records_of(records.districts, fire.ignition);
  const auto add_from = [&](int origin) {
    for (const DistrictRecord& burned : met) {
      if (burned.cells > 0) weighted_cells_[{origin, burned.district}] += Sum{weight} * burned.cells;
    }
  };
  if (std::ranges::count(met, 1, &DistrictRecord::began_here) == 0) add_from(RiskFigures::no_district);
  for (const DistrictRecord& origin : met) {
    if (origin.began_here == 0) continue;
    ++started_[origin.district];
    add_from(origin.district);
  }
}

void RiskByFire::add_sampled(double area_ha, double value_change, std::uint64_t weight) {
  area_ha_.add(area_ha, weight);
  loss_.add(-value_change, weight);
}

void RiskByFire::finish(Communicator& comm, const Inputs& inputs, double total, RiskFigures& figures) const {
  if (!inputs.exposure) return;
  collect(comm, std::vector{area_ha_}, [&](const Exceedance& part) { figures.area_ha.add(part); });
  collect(comm, std::vector{loss_}, [&](const Exceedance& part) { figures.loss.add(part); });
  struct Route {
    int from;
    int to;
    Sum sum;
  };
  std::vector<Route> routes;
  routes.reserve(started_.size());
  for (const auto& [district, fires] : started_) routes.push_back({district, 0, static_cast<Sum>(fires)});
  for (const std::string& name : inputs.exposure->district_names) figures.districts.push_back({name});
  collect(comm, routes, [&](const Route& one) {
    figures.districts[one.from].fires_started += static_cast<std::int64_t>(one.sum);
  });
  routes.clear();
  for (const auto& [route, sum] : weighted_cells_) routes.push_back({route.first, route.second, sum});
  std::map<std::pair<int, int>, Sum> all;
  collect(comm, routes, [&](const Route& one) { all[{one.from, one.to}] += one.sum; });
  for (const auto& [route, sum] : all)
    figures.transmitted_ha[route] = static_cast<double>(sum) * inputs.grid().cell_area_ha() / total;
}

RiskByCell::RiskByCell(const Inputs& inputs, const Estimator& estimator,
                       std::shared_ptr<ValueChanges> changes)
    : exposure_(inputs.exposure.get()),
      cell_ha_(inputs.grid().cell_area_ha()),
      estimator_(estimator),
      changes_(std::move(changes)),
      values_(changes_ ? exposure_->values.size() : 0) {}

void RiskByCell::add(const TileSums& sums, const Raster<std::uint8_t>& mapped) {
  if (exposure_ == nullptr || mapped.box().empty()) return;
  const auto changes = changes_ && !sums.are_zero ? changes_->of(sums) : nullptr;
  if (changes) add_values(std::span(*changes).subspan(1));
  if (exposure_->districts) add_districts(sums, mapped, changes ? &changes->front().expected : nullptr);
}

void RiskByCell::add_values(std::span<const ValueChange> changes) {
  const auto sum_of = [](const Raster<double>& map) {
    return std::accumulate(map.values().begin(), map.values().end(), 0.0);
  };
  for (std::size_t index = 0; index < values_.size(); ++index) {
    values_[index].exposed.add(changes[index].amount_reached, fine_unit * exposure_->amounts[index]);
    values_[index].conditional.add(sum_of(changes[index].conditional), exposure_->unit);
    values_[index].expected.add(sum_of(changes[index].expected), exposure_->unit);
  }
}

void RiskByCell::add_districts(const TileSums& sums, const Raster<std::uint8_t>& mapped,
                               const Raster<double>* expected) {
  struct Piece {
    std::int64_t cells = 0;
    double probability = 0;
    double flame_m = 0;
    double change = 0;
    double highest = 0;
  };
  const DistrictCells cells = exposure_->districts(mapped.box());
  std::vector<Piece> pieces(cells.districts_of.size());
  const int flames = estimator_.layers.flames;
  for_each_cell(mapped.box(), [&](Cell cell) {
    if (mapped[cell] == 0) return;
    Piece& piece = pieces[cells.pieces[cell]];
    ++piece.cells;
    if (expected != nullptr) piece.change += (*expected)[cell];
    if (sums.counts[cell] == 0) return;
    const double probability = estimator_.probability_at(sums, cell);
    piece.probability += probability;
    piece.highest = std::max(piece.highest, probability);
    if (flames >= 0)
      piece.flame_m += probability * 0.01 * static_cast<double>(sums.layers[flames][cell]) /
                       estimator_.weight_at(sums, cell);
  });
  for (std::size_t index = 0; const Piece& piece : pieces) {
    for (const int district : cells.districts_of[index++]) {
      DistrictSums& total = districts_.try_emplace(district, DistrictSums{district}).first->second;
      total.cells += piece.cells;
      total.probability.add(piece.probability, fine_unit);
      total.flame_m.add(piece.flame_m, fine_unit);
      total.change.add(piece.change, exposure_->unit);
      total.highest = std::max(total.highest, piece.highest);
    }
  }
}

void RiskByCell::finish(Communicator& comm, RiskFigures& figures) const {
  if (exposure_ == nullptr) return;
  const auto total_of = [&](Fixed own, double unit) {
    return unit * static_cast<double>(ordered_sum(comm, std::array{own.units}));
  };
  if (changes_) figures.values.push_back({"total"});
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const ValueSums& own = values_[index];
    const double amount = exposure_->amounts[index];
    const ValueTotal value{exposure_->values[index].name, amount, total_of(own.exposed, fine_unit * amount),
                           total_of(own.conditional, exposure_->unit),
                           total_of(own.expected, exposure_->unit)};
    figures.values.push_back(value);
    figures.values.front().conditional += value.conditional;
    figures.values.front().expected += value.expected;
  }
  std::vector<DistrictSums> own;
  own.reserve(districts_.size());
  for (const auto& [district, sums] : districts_) own.push_back(sums);
  std::map<std::int64_t, DistrictSums> all;
  collect(comm, own, [&](const DistrictSums& part) {
    DistrictSums& sums = all[part.district];
    sums.cells += part.cells;
    for (const auto member : {&DistrictSums::probability, &DistrictSums::flame_m, &DistrictSums::change})
      (sums.*member).units += (part.*member).units;
    sums.highest = std::max(sums.highest, part.highest);
  });
  for (const auto& [district, sums] : all) {
    DistrictTotal& total = figures.districts[district];
    const auto probability = static_cast<double>(sums.probability.units);
    total.area_ha = static_cast<double>(sums.cells) * cell_ha_;
    total.burned_ha = probability * fine_unit * cell_ha_;
    total.highest_probability = sums.highest;
    total.mean_flame_m = probability > 0 ? static_cast<double>(sums.flame_m.units) / probability : 0;
    total.value_change = static_cast<double>(sums.change.units) * exposure_->unit;
  }
}

}  // namespace burnscape

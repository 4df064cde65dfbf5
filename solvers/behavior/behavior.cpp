#include "solvers/behavior/behavior.hpp"

namespace burnscape {

Raster<SiteFactors> Behavior::site_factors(const Raster<LandCell>& land) const {
  const auto of_all_cells = [&](const auto& chosen) {
    return tabulate(land.box(), [&](Cell cell) { return site_factors_at(chosen, land[cell]); });
  };
  return std::visit(of_all_cells, model);
}

HeadFires Behavior::over(Box cells, const Conditions& conditions, SurfaceWind wind_20ft) const {
  const auto bind = [&]<class Model>(const Model& chosen) -> HeadFires {
    const auto read_box = [&] {
      if constexpr (DeviceModel<Model>) {
        return chosen;
      } else {
        return chosen.over(cells, conditions);
      }
    };
    return [&chosen, in_box = read_box(), wind = std::move(wind_20ft)](Cell first, const LandCell* land,
                                                                       const SiteFactors* factors,
                                                                       std::span<HeadFire> fires) mutable {
      for (int step = 0; step < std::ssize(fires); ++step)
        fires[step] = head_fire_at(in_box, wind.view(), {first.column + step, first.row}, land[step],
                                   factors != nullptr ? factors[step] : site_factors_at(chosen, land[step]));
    };
  };
  return std::visit(bind, model);
}

BehaviorSource make_behavior_source(const Case& settings, const LandscapeSource& landscape,
                                    const MoistureSource& moisture,
                                    const std::shared_ptr<const LocalSources>& local) {
  const auto fuels = std::make_shared<const CaseFuels>(
      CaseFuels{landscape, settings.fire, settings.weather.moisture, moisture});
  const FireOptions options{settings.fire.conventions, settings.fire.crown.value_or(CrownMethod::none),
                            settings.weather.foliar_moisture};
  return [fuels, options, local](const Conditions& conditions) -> Behavior {
    const auto table = std::make_shared<const std::vector<Fuel>>(fuels->table_in(conditions));
    const MappedRothermel mapped{{*table, options}, fuels.get()};
    if (!fuels->settings.formulas.empty()) return {Formula{mapped, local.get()}, table};
    if (fuels->moisture_source) return {mapped, table};
    return {mapped.by_table, table};
  };
}

}  // namespace burnscape

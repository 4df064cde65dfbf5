#include "solvers/behavior/behavior.hpp"

#include <mutex>

#include "kernels/device/simd_target.hpp"

namespace burnscape {
namespace {

/// Tables of fuels are kept for so many sets of moistures, which covers the hours of a long fire.
constexpr std::size_t kept_fuel_tables = 512;

template <class Model>
BehaviorRun behavior_of_run(Model& model, const SurfaceWindView& wind, Cell first, const LandRun& land) {
  BehaviorRun run;
  if constexpr (requires { model.head_fires(land, run.wind_20ft_ms); }) {
    run_vectorised([&] {
      run.wind_20ft_ms = wind_over_run(wind, first, land);
      run.fires = model.head_fires(land, run.wind_20ft_ms);
    });
  } else {
    run.wind_20ft_ms = wind_over_run(wind, first, land);
    for (int cell = 0; cell < run_cells; ++cell)
      set_fire(run.fires, cell, head_fire_at(model, site_at(first, land, run.wind_20ft_ms, cell)));
  }
  return run;
}

/// FuelTables make the table of fuels for each weather, and keep the last few hundred.
class FuelTables {
 public:
  explicit FuelTables(CaseFuels case_fuels) : fuels(std::move(case_fuels)) {}

  const CaseFuels fuels;

  std::shared_ptr<const std::vector<Fuel>> in(const Conditions& conditions) {
    const std::pair key(conditions.moisture, conditions.perturbation.dead_moisture_factor);
    std::unique_lock lock(mutex_);
    if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
    lock.unlock();
    const auto table = std::make_shared<const std::vector<Fuel>>(fuels.table_in(conditions));
    lock.lock();
    if (tables_.size() == kept_fuel_tables) tables_.clear();
    return tables_[key] = table;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<Moisture, double>, std::shared_ptr<const std::vector<Fuel>>> tables_;
};

}  // namespace

HeadFires Behavior::over(Box cells, const Conditions& conditions, SurfaceWind wind_20ft) const {
  const auto bind = [&]<class Model>(const Model& chosen) -> HeadFires {
    const auto read_box = [&] {
      if constexpr (DeviceModel<Model>) {
        return chosen;
      } else {
        return chosen.over(cells, conditions);
      }
    };
    return [in_box = read_box(), wind = std::move(wind_20ft)](Cell first, const LandRun& land) mutable {
      return behavior_of_run(in_box, wind.view(), first, land);
    };
  };
  return std::visit(bind, model);
}

BehaviorSource make_behavior_source(const Case& settings, const LandscapeSource& landscape,
                                    const MoistureSource& moisture,
                                    const std::shared_ptr<const LocalSources>& local) {
  const auto tables =
      std::make_shared<FuelTables>(CaseFuels{landscape, settings.fire, settings.weather.moisture, moisture});
  const FireOptions options{settings.fire.conventions, settings.fire.crown.value_or(CrownMethod::none),
                            settings.weather.foliar_moisture};
  return [tables, options, local](const Conditions& conditions) -> Behavior {
    const CaseFuels* fuels = &tables->fuels;
    const std::shared_ptr<const std::vector<Fuel>> table = tables->in(conditions);
    const MappedRothermel mapped{{*table, options}, fuels};
    if (!fuels->settings.formulas.empty()) return {Formula{mapped, local.get()}, table};
    if (fuels->moisture_source) return {mapped, table};
    return {mapped.by_table, table};
  };
}

}  // namespace burnscape

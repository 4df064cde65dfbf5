#include "solvers/behavior/behavior.hpp"

#include "base/memo.hpp"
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

/// CaseBehaviors choose and prepare a case's behaviour model for each weather.
class CaseBehaviors {
 public:
  CaseBehaviors(CaseFuels fuels, FireOptions options, std::shared_ptr<const LocalSources> local)
      : fuels_(std::move(fuels)), options_(options), local_(std::move(local)) {}

  Behavior in(const Conditions& now) {
    const bool has_formulas = !fuels_.settings.formulas.empty();
    if (fuels_.conditioned && !fuels_.moisture_source && !has_formulas) {
      const auto table = drying_tables_.find({now.moisture.live_herb, now.moisture.live_woody},
                                             [&] { return fuels_.drying_table_in(now); });
      return {ConditionedRothermel{*table, options_, &fuels_.conditioned}, table};
    }
    const auto table = tables_.find({now.moisture, now.perturbation.dead_moisture_factor, now.moisture_table},
                                    [&] { return fuels_.table_in(now); });
    const MappedRothermel mapped{{*table, options_}, &fuels_};
    if (has_formulas) return {Formula{mapped, local_.get()}, table};
    if (fuels_.moisture_source) return {mapped, table};
    return {mapped.by_table, table};
  }

 private:
  CaseFuels fuels_;
  FireOptions options_;
  std::shared_ptr<const LocalSources> local_;
  Memo<std::tuple<Moisture, double, const MoistureTable*>, std::vector<Fuel>> tables_{kept_fuel_tables};
  Memo<std::pair<double, double>, std::vector<DryingFuel>> drying_tables_{kept_fuel_tables / 4};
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
  if (settings.landscape.is_fbp)
    return [&settings, local, grid = landscape.grid().box()](const Conditions& conditions) -> Behavior {
      const auto weather = std::make_shared<const FbpWeather>(settings, conditions);
      if (settings.fire.layers.empty()) return {weather->model, weather};
      return {MappedFbp{weather.get(), &settings, local.get(), grid}, weather};
    };
  const auto behaviors = std::make_shared<CaseBehaviors>(
      CaseFuels{landscape, settings.fire, settings.weather.moisture, moisture,
                local ? local->conditioned : DeadMoistureSource()},
      FireOptions{settings.fire.conventions, settings.fire.crown.value_or(CrownMethod::none),
                  settings.weather.foliar_moisture},
      local);
  return [behaviors](const Conditions& conditions) { return behaviors->in(conditions); };
}

}  // namespace burnscape

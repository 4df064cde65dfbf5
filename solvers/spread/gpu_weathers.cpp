#include "solvers/spread/gpu_weathers.hpp"

#include "base/threads.hpp"

namespace burnscape {
namespace {

/// A PreparedWeather is what the host's sources give for one weather.
struct PreparedWeather {
  const Conditions* conditions = nullptr;
  Behavior behavior;
  WindRecipe recipe;
  GpuWeather packed;

  void prepare(const FireSources& sources) {
    behavior = sources.behavior(*conditions);
    if (!sources.on_mesh) {
      packed.uniform_ms = sources.wind(Box::of({}), *conditions).view().uniform_ms;
      return;
    }
    MeshWind wind = sources.on_mesh(*conditions);
    packed.shelter = {wind.mesh.cell_m, wind.recipe.open_wind_ms};
    packed.max_speed_ms = wind.recipe.max_speed_ms.value_or(HUGE_VAL);
    recipe = std::move(wind.recipe);
  }
};

}  // namespace

bool has_device_weather(const SpreadProblem& problem) {
  const FireSources& sources = *problem.sources;
  return sources.has_device_model &&
         (sources.on_mesh || sources.wind(Box::of({}), problem.conditions).view().mesh.values == nullptr);
}

void GpuWeathers::pack(int threads) {
  std::vector<PreparedWeather> all(indices_.size());
  for (const auto& [conditions, index] : indices_) all[index].conditions = &conditions;
  parallel_for(threads, std::ssize(all), [&](std::int64_t index) { all[index].prepare(*sources_); });
  // Weathers that differ only in wind share a table.
  std::map<const void*, Packed<std::byte>> tables;
  for (PreparedWeather& one : all) {
    const auto pack_model = [&]<class Model>(const Model& model) {
      if constexpr (DeviceModel<Model>) {
        const auto [table, is_new] = tables.try_emplace(model.table.data());
        if (is_new) table->second = parcel_.add(std::as_bytes(model.table));
        one.packed.table = table->second;
        one.packed.model = parcel_.add(std::as_bytes(std::span(&model, 1)));
        model_ = model;
      } else {
        throw std::logic_error("a host model cannot go to a GPU");
      }
    };
    std::visit(pack_model, one.behavior.model);
    one.packed.terms = parcel_.add<WindTerm>(one.recipe.terms);
    one.packed.slope_terms = parcel_.add<WindTerm>(one.recipe.slope_terms);
    weathers_.push_back(one.packed);
  }
}

}  // namespace burnscape

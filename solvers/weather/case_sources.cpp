#include "solvers/weather/case_sources.hpp"

namespace burnscape {

WeatherSource tabled_weather(const ScenarioTable& scenarios, const Weather& weather, bool reads_air) {
  return [scenarios, &weather, reads_air](int scenario) {
    std::vector<Period> periods;
    for (Period period : periods_of(scenarios[scenario], weather)) {
      if (!reads_air) period.weather.air = {};
      append_period(periods, period);
    }
    return periods;
  };
}

MoistureSource raster_moisture(const LocalSources& local) {
  if (std::ranges::none_of(local.moistures, &LayerSource::operator bool)) return {};
  return [rasters = local.moistures](Box cells, const Conditions& conditions) {
    MoistureMaps maps;
    for (std::size_t index = 0; index < maps.size(); ++index) {
      if (rasters[index] && conditions.moisture_table == nullptr &&
          conditions.moisture.*moisture_members[index] == inherited)
        maps[index] = rasters[index](cells, conditions.band);
    }
    return maps;
  };
}

}  // namespace burnscape

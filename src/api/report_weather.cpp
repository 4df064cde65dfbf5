#include "api/run_report.hpp"
#include "io/report/wind_outputs.hpp"
#include "model/periods.hpp"

namespace burnscape {

void RunReport::add_wind_map(int scenario) {
  if (burned.wind.on_mesh) {
    const std::string height = inputs.settings.landscape.is_fbp ? "10 m" : "20 ft";
    const std::string which = (inputs.scenarios.size() > 1 ? fmt::format("in scenario {}, ", scenario) : "") +
                              (inputs.settings.weather.changes() ? "at first, " : "") +
                              (inputs.seasons                 ? "when it prevails, "
                               : inputs.settings.history.days ? "on the first listed day, "
                                                              : "");
    page.picture(draw_wind(burned.wind.on_mesh(inputs.first_weather(scenario)), inputs.grid(),
                           inputs.scan.hillshade.reduced_toward(small_picture_px), furniture,
                           which + "at " + height, small_picture_px)
                     .png(),
                 "The wind " + which + height + " above the vegetation, where fires could reach.");
  } else {
    page.paragraph("The wind is the same everywhere.");
  }
}

void RunReport::add_weather() {
  page.heading("Wind and weather");
  const ScenarioTable& scenarios = inputs.scenarios;
  const std::vector<int> heaviest =
      largest_first(scenarios.size(), [&](int one) { return scenarios.weight(one); });
  const Weather& weather = inputs.settings.weather;
  const bool from_files = inputs.wind.is_from_files() || (weather.stream && weather.stream->has_wind);
  add_wind_map(heaviest.front());
  if (inputs.seasons) return add_classes();
  if (const auto& days = inputs.settings.history.days)
    return page.paragraph(
        fmt::format("Each fire spreads on up to {}, and draws the weather of each from a list of {}.",
                    counted(days->most_days(), "day"), counted(std::ssize(days->weather), "day")));
  if (weather.changes()) add_periods();
  if (weather.ensemble) return;
  if (const std::optional<WeatherSpreads> vary = weather.vary)
    page.paragraph(
        fmt::format("Each fire has a weather of its own, drawn round its scenario's. The standard "
                    "deviations are {:g}% of "
                    "the wind's speed, {:g}° of its direction and {:g}% of the dead fuels' moisture. "
                    "fires.csv lists the draws.",
                    100 * vary->speed, vary->turn_deg, 100 * vary->dead_moisture));
  if (scenarios.size() > 1 && !from_files) add_wind_directions();
  TableRows rows{{"Scenario", "Zone", "Share of its zone", "Wind", "Duration"}};
  for (const int number : heaviest) {
    const Scenario& row = scenarios[number];
    rows.push_back(
        {std::to_string(number), inputs.fires.zones ? std::to_string(row.zone) : "all",
         fmt::format("{:.3g}%", 100.0 * static_cast<double>(scenarios.weight(number)) / whole_weight),
         from_files ? "from files"
                    : fmt::format("{} from {:.0f}°", shown.speed()(row.wind_speed_ms), row.wind_from_deg),
         format_duration(row.duration_s)});
  }
  if (std::ssize(heaviest) < scenarios.size())
    page.paragraph(
        fmt::format("The {} likeliest of {}:", heaviest.size(), counted(scenarios.size(), "scenario")));
  page.table(rows);
}

void RunReport::add_periods() {
  Scenario forecast = inputs.scenarios[0];
  forecast.perturbation = {};
  const std::vector<Period> periods = periods_of(forecast, inputs.settings.weather);
  std::vector<Vec2> speeds;
  std::vector<Vec2> directions;
  for (const Period* last = nullptr; const Period& period : periods) {
    const Conditions& now = period.weather;
    // No line crosses the hours between burn periods, nor the whole chart where the wind turns through north.
    const bool has_paused = last != nullptr && last->end_s < period.begin_s;
    if (has_paused) speeds.push_back(Chart::gap);
    if (has_paused || (last != nullptr && std::fabs(now.wind_from_deg - last->weather.wind_from_deg) > 180))
      directions.push_back(Chart::gap);
    for (const double time_s : {period.begin_s, period.end_s}) {
      speeds.push_back({time_s / units::hour, shown.speed().factor * now.wind_speed_ms});
      directions.push_back({time_s / units::hour, now.wind_from_deg});
    }
    last = &period;
  }
  const std::string whose = inputs.settings.weather.scenario_file ? "Scenario 0" : "The forecast";
  const std::string start = forecast.start_s ? format_timestamp(*forecast.start_s) : "the start";
  page.paragraph(
      fmt::format("{} burns in {} from {}.", whose, counted(std::ssize(periods), "period"), start));
  if (inputs.wind.is_from_files() || periods.empty()) return;
  const std::string caption = whose + ", in the open. Hours in which the fire does not burn are left blank.";
  page.chart({"Wind speed", "hours after " + start, {{shown.speed().name(), simulated_red, speeds}}},
             caption);
  page.chart({"Wind direction", "hours after " + start, {{"degrees, from", simulated_red, directions}}},
             caption);
}

void RunReport::add_classes() {
  page.paragraph(
      "Fires spread on the days whose index reaches a class, each day in a wind drawn for its month. "
      "`burnscape climate` sets the synthetic weather beside the record.");
  TableRows rows{{"Zone", "From an index of", "Spread a day", "1 h moisture"}};
  for (const ZoneClimate& zone : inputs.seasons->climate.zones()) {
    for (const BurnClass& burning : zone.classes) {
      const double moisture = burning.fuels.moisture.dead_1h;
      rows.push_back({zone.zone != other_zones                ? std::to_string(zone.zone)
                      : inputs.settings.history.zones.empty() ? "all"
                                                              : "others",
                      fmt::format("{:.1f}", burning.lowest_index), format_duration(burning.burn_s),
                      moisture != inherited ? fmt::format("{:.1f}%", 100 * moisture) : "as in the case"});
    }
    if (rows.size() > max_table_rows) break;
  }
  page.table(rows);
}

void RunReport::add_wind_directions() {
  constexpr int sectors = 16;
  std::vector<Vec2> shares(sectors);
  double total = 0;
  for (int sector = 0; sector < sectors; ++sector) shares[sector].x = 360.0 * sector / sectors;
  for (int number = 0; number < inputs.scenarios.size(); ++number) {
    const auto weight = static_cast<double>(inputs.scenarios.weight(number));
    shares[std::lround(inputs.scenarios[number].wind_from_deg * sectors / 360) % sectors].y += weight;
    total += weight;
  }
  page.chart({"Wind directions",
              "degrees that the wind blows from",
              {{"% of the weight", simulated_red, scaled(shares, 1, 100 / total)}}},
             "In sixteen sectors. Zones count equally.");
}

}  // namespace burnscape

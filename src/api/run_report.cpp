#include <fstream>
#include <numeric>
#include <sstream>

#include "analysis/containment_fit.hpp"
#include "api/run_files.hpp"
#include "io/report/html_page.hpp"
#include "io/report/map_outputs.hpp"
#include "io/report/wind_outputs.hpp"
#include "model/periods.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_table_rows = 20;
constexpr Colour red = simulated_red;
constexpr Colour grey{150, 150, 155};

using Rows = std::vector<std::vector<std::string>>;

std::vector<Vec2> scaled(std::vector<Vec2> points, double across, double up) {
  for (Vec2& point : points) point = {across * point.x, up * point.y};
  return points;
}

/// Returns the indexes of the largest of `count` things, largest first, and no more than fit in a table.
template <class Size>
std::vector<int> largest(std::size_t count, Size size_of) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::sort(numbers, std::greater<>(),
                    [&](int number) { return std::pair(size_of(number), -number); });
  numbers.resize(std::min(count, max_table_rows));
  return numbers;
}

/// A RunReport builds report.html, a section at a time.
struct RunReport {
  const Context& context;
  const Inputs& inputs;
  const Burned& burned;
  const RunResult& result;
  const Estimator& estimator = result.heading.estimator;
  double cell_ha = inputs.grid().cell_area_ha();
  HtmlPage page{result.heading.fields.front().title + ": " +
                std::filesystem::path(inputs.path).stem().string()};

  void add_overview() {
    const char* drawn =
        estimator.sampling == Sampling::drawn ? ", which start at random on burnable ground" : "";
    const std::string caption = caption_of(inputs, result.heading) + ".";
    page.paragraph(
        estimator.is_annual()
            ? "Probabilities are annual: the chance that a cell burns at least once in a season, " + caption
            : "Probabilities are conditional: the chance that a cell burns, " + caption +
                  " They say nothing of how often there are such fires" + drawn + ".");
    for (const std::string& warning : context.observer.warnings()) page.warning("Warning: " + warning + ".");
    if (context.observer.warnings().empty()) page.paragraph("The run gave no warnings.");
  }

  [[nodiscard]] std::string bytes_of(const char* name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(burned.folder / name, std::ios::binary).rdbuf();
    return bytes.str();
  }

  void add_progression() {
    if (inputs.settings.isochrone_s() == 0) return;
    page.heading("Progression");
    page.picture(bytes_of("progression.png"), "isochrones.gpkg has these outlines, which are " +
                                                  format_duration(inputs.settings.isochrone_s()) + " apart.");
  }

  void add_agreement() {
    if (result.scores.empty()) return;
    page.heading("Against the observed fire");
    page.picture(bytes_of("agreement.png"),
                 "The overlap is the area in both fires, divided by the area in either.");
    Rows rows{{"After", "Overlap", "Simulated over observed area", "Only observed", "Only simulated"}};
    const auto area = [&](std::int64_t cells) {
      return fmt::format("{:.1f} ha", static_cast<double>(cells) * cell_ha);
    };
    for (const Agreement& one : result.scores)
      rows.push_back({format_duration(one.time_s), fmt::format("{:.2f}", one.overlap()),
                      fmt::format("{:.2f}", one.area_ratio()), area(one.missed), area(one.spurious)});
    page.table(rows);
  }

  void add_periods() {
    Scenario forecast = inputs.scenarios[0];
    forecast.perturbation = {};
    const std::vector<Period> periods = periods_of(forecast, inputs.settings.weather);
    std::vector<Vec2> speeds;
    std::vector<Vec2> directions;
    for (const Period& period : periods) {
      for (const double time_s : {period.begin_s, period.end_s}) {
        speeds.push_back({time_s / units::hour, period.weather.wind_speed_ms / units::km_per_hour});
        directions.push_back({time_s / units::hour, period.weather.wind_from_deg});
      }
    }
    const std::string whose = inputs.settings.weather.scenario_file ? "Scenario 0" : "The forecast";
    page.paragraph(fmt::format("{} burns in {} from {}.", whose, counted(std::ssize(periods), "period"),
                               format_timestamp(forecast.start_s.value_or(0))));
    if (inputs.wind.is_from_files()) return;
    page.chart({"Wind speed", "hours after the start", {{"km/h", red, speeds}}}, whose + ", in the open.");
    page.chart({"Wind direction", "hours after the start", {{"degrees, from", red, directions}}},
               whose + ", in the open.");
  }

  void add_maps(std::span<const std::string> pictures) {
    page.heading("Maps");
    for (std::size_t index = 0; const MapField& field : result.heading.fields)
      page.picture(pictures[index++], field.file + ": " + field.meaning + ".");
  }

  void add_assets() {
    if (result.assets.empty()) return;
    page.heading("Assets");
    const auto hit = std::ranges::count_if(result.assets, [](const Asset& asset) { return asset.fires > 0; });
    page.paragraph(fmt::format("Fire reached {} of {}. These are the most exposed; assets.csv has them all.",
                               with_thousands(hit), counted(std::ssize(result.assets), "asset")));
    Rows rows{{"Asset", "Name", "Fires", result.heading.fields.front().title}};
    for (const int number :
         largest(result.assets.size(), [&](int one) { return result.assets[one].weight; })) {
      const Asset& asset = result.assets[number];
      rows.push_back(
          {std::to_string(number), asset.name, with_thousands(asset.fires),
           fmt::format("{:.3g}%", 100 * estimator.probability(static_cast<double>(asset.weight)))});
    }
    page.table(rows);
  }

  void add_weather() {
    page.heading("Wind and weather");
    const ScenarioTable& scenarios = inputs.scenarios;
    const std::vector<int> heaviest =
        largest(scenarios.size(), [&](int one) { return scenarios.weight(one); });
    const Weather& weather = inputs.settings.weather;
    const bool from_files = inputs.wind.is_from_files() || (weather.stream && weather.stream->has_wind);
    if (burned.wind.on_mesh) {
      const std::string which =
          (scenarios.size() > 1 ? fmt::format("in scenario {}, ", heaviest.front()) : "") +
          (weather.changes() ? "at first, " : "") + (inputs.seasons ? "when it prevails, " : "");
      page.picture(draw_wind(burned.wind.on_mesh(inputs.first_weather(heaviest.front())), inputs.grid(),
                             inputs.scan.hillshade.reduced_toward(small_picture_px), which + "at 20 ft",
                             small_picture_px)
                       .png(),
                   "The wind " + which + "20 ft above the vegetation, where fires could reach.");
    } else {
      page.paragraph("The wind is the same everywhere.");
    }
    if (inputs.seasons) return add_classes();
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
    Rows rows{{"Scenario", "Zone", "Share of its zone", "Wind", "Duration"}};
    for (const int number : heaviest) {
      const Scenario& row = scenarios[number];
      rows.push_back(
          {std::to_string(number), inputs.fires.zones ? std::to_string(row.zone) : "all",
           fmt::format("{:.3g}%", 100.0 * static_cast<double>(scenarios.weight(number)) / whole_weight),
           from_files ? "from files"
                      : fmt::format("{:.3g} km/h from {:.0f}°", row.wind_speed_ms / units::km_per_hour,
                                    row.wind_from_deg),
           format_duration(row.duration_s)});
    }
    if (std::ssize(heaviest) < scenarios.size())
      page.paragraph(
          fmt::format("The {} likeliest of {}:", heaviest.size(), counted(scenarios.size(), "scenario")));
    page.table(rows);
  }

  void add_classes() {
    page.paragraph(
        "Fires spread on the days whose index reaches a class, each day in a wind drawn for its month. "
        "`burnscape climate` sets the synthetic weather beside the record.");
    Rows rows{{"Zone", "From an index of", "Spread a day", "1 h moisture"}};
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

  void add_record() {
    if (estimator.sampling != Sampling::history) return;
    page.heading("Against the fire record");
    const PastSeasons past = past_seasons_of(inputs.seasons->climate, inputs.settings.history);
    const Moments& fires = result.statistics.fires_per_season();
    const Moments& cells = result.statistics.cells_per_season();
    const auto hectares = [](double area) { return with_thousands(std::llround(area)) + " ha"; };
    page.table({{"", "Record", "Simulated", "Standard error"},
                {"Large fires a year", fmt::format("{:.4g}", past.fires_per_season),
                 fmt::format("{:.4g}", fires.mean()), fmt::format("{:.2g}", fires.standard_error())},
                {"Area a year", hectares(past.hectares_per_season), hectares(cells.mean() * cell_ha),
                 hectares(cells.standard_error() * cell_ha)},
                {"Largest fire", hectares(past.sizes.back().x),
                 hectares(static_cast<double>(result.totals.largest_cells) * cell_ha), ""}});
    page.paragraph(
        "The errors are those of the simulated means, with the season as the unit of sampling. A cell that "
        "two fires of one season burn counts twice in the area, and once in the map.");
    SizeSample simulated = scaled(result.statistics.size_curve(), cell_ha, 1);
    for (double below = 0; Vec2 & size : simulated) size.y -= std::exchange(below, size.y);
    const double min_ha = std::max(past.large_fire_ha, cell_ha);
    Chart chart{"% of large fires no larger",
                "hectares",
                {{"record", ink, scaled(size_curve_above(past.sizes, min_ha), 1, 100)},
                 {"simulated", red, scaled(size_curve_above(simulated, min_ha), 1, 100)}},
                true};
    std::erase_if(chart.series, [](const Chart::Series& series) { return series.points.empty(); });
    if (!chart.series.empty())
      page.chart(
          chart,
          fmt::format("Fires of at least {:.4g} ha. `burnscape calibrate` brings the two together.", min_ha));
  }

  void add_wind_directions() {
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
                {{"% of the weight", red, scaled(shares, 1, 100 / total)}}},
               "In sixteen sectors. Zones count equally.");
  }

  void add_fires() {
    page.heading("Fire sizes and convergence");
    const FireTotals& totals = result.totals;
    const std::vector<Vec2> means = scaled(result.statistics.running_mean(), 1, cell_ha);
    Rows rows{{"Fires", "Mean size", "Largest", "Reached the edge"},
              {with_thousands(totals.fires), fmt::format("{:.1f} ha", means.back().y),
               fmt::format("{:.1f} ha", static_cast<double>(totals.largest_cells) * cell_ha),
               with_thousands(totals.reached_edge)}};
    if (inputs.settings.spot_probability() > 0) {
      rows[0].emplace_back("Spot fires");
      rows[1].push_back(with_thousands(totals.spot_fires));
    }
    page.table(rows);
    if (result.relative_error)
      page.paragraph(fmt::format("The map's summed standard error is {:.3g}% of its summed probability.",
                                 100 * *result.relative_error));
    if (totals.fires == 1) return;
    page.chart({"Fire sizes",
                "hectares",
                {{"% of fires no larger", red, scaled(result.statistics.size_curve(), cell_ha, 100)}},
                true},
               "Fires that burned nothing count as one cell.");
    page.chart({"Mean size", "fires, in a random order", {{"hectares", red, means}}, true},
               "A line that has levelled off shows that there are fires enough for the mean. Single cells "
               "need far more.");
    const std::optional<double> target = inputs.settings.output.target_error;
    if (!target || burned.error_checks.empty()) return;
    const std::vector<Vec2> errors =
        scaled(burned.error_checks, static_cast<double>(inputs.fires.count), 100);
    page.chart({"Error of the map",
                "fires",
                {{"%", red, errors},
                 {"target", grey, {{errors.front().x, 100 * *target}, {errors.back().x, 100 * *target}}}},
                true},
               "Summed standard error over summed probability, whenever it was measured.");
  }

  void add_method() {
    page.heading("The case");
    page.listing(result.heading.resolved_case);
    page.heading("Timings");
    const PhaseSeconds& seconds = burned.seconds;
    page.table({{"Read", "Wind", "Fire", "Write"},
                {format_duration(seconds.read), format_duration(seconds.wind), format_duration(seconds.fire),
                 format_duration(seconds.write)}});
    const Backend& backend = context.resources.backend;
    page.paragraph(
        fmt::format("burnscape {}, on {} of {}; back end: {}. A resumed run shows only its last attempt.",
                    BURNSCAPE_VERSION, counted(context.comm.size(), "rank"),
                    counted(backend.threads(), "thread"), backend.name()));
  }
};

}  // namespace

void write_run_report(const Context& context, const Inputs& inputs, const Burned& burned,
                      const RunResult& result, std::span<const std::string> map_pictures) {
  RunReport report{context, inputs, burned, result};
  report.add_overview();
  report.add_maps(map_pictures);
  report.add_record();
  report.add_progression();
  report.add_agreement();
  report.add_assets();
  report.add_weather();
  report.add_fires();
  report.add_method();
  report.page.save(burned.folder / "report.html");
}

}  // namespace burnscape

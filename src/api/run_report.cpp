#include "api/run_report.hpp"

#include <fstream>
#include <sstream>

#include "analysis/containment_fit.hpp"
#include "io/results/geotiff.hpp"

namespace burnscape {
namespace {

std::string bytes_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace

void RunReport::add_overview() {
  const char* drawn =
      estimator.sampling == Sampling::drawn ? ", which start at random on burnable ground" : "";
  const std::string caption = caption_of(inputs, result.heading) + ".";
  page.paragraph(estimator.is_annual()
                     ? "Probabilities are annual: the chance that a cell burns at least once in a season, " +
                           caption
                     : "Probabilities are conditional: the chance that a cell burns, " + caption +
                           " They say nothing of how often there are such fires" + drawn + ".");
  const double mean_ha = cell_ha * (estimator.is_annual() ? result.statistics.cells_per_season().mean()
                                                          : result.statistics.running_mean().back().y);
  const double mapped_ha = cell_ha * static_cast<double>(inputs.scan.mapped_cells);
  std::vector<KeyFigure> figures{{"Area burned " + per_sample, area(mean_ha),
                                  fmt::format("This is the mean, and {} of the {} mapped.",
                                              in_percent(mean_ha / mapped_ha, 2), area(mapped_ha))}};
  if (result.totals.fires > 1) {
    const double highest =
        read_overview(burned.folder / "burn_probability.tif", inputs.scan.hillshade.sampling().side)
            .range.highest;
    const std::string odds = in_digits(1 / std::max(highest, 1e-15), 2);
    if (highest > 0)
      figures.push_back(
          {"Highest burn probability", in_percent(highest),
           "The most exposed ground burns " + (estimator.is_annual() ? "about once in " + odds + " years."
                                                                     : "in about 1 fire in " + odds + ".")});
    figures.push_back({"Largest fire", area(cell_ha * static_cast<double>(result.totals.largest_cells)),
                       "The largest of the " + counted(result.totals.fires, "simulated fire") + "."});
  }
  if (!result.scores.empty())
    figures.push_back({"Overlap with the observed fire", in_percent(result.scores.back().overlap(), 2),
                       "The area in both fires, as a share of the area in either."});
  add_loss_figures(figures);
  page.key_figures(figures);
  if (const auto count = std::ssize(context.observer.warnings()); count > 0)
    page.warning("The run gave " + counted(count, "warning") + "; see Cautions, below.");
}

void RunReport::add_maps(const std::function<bool(const MapField&)>& is_wanted) {
  for (std::size_t index = 0; const MapField& field : result.heading.fields) {
    const std::string& picture = pictures[index++];
    // A class of flame length is named by its title, which is in the reader's units.
    const std::string meaning =
        field.file == "flame_length_probability.tif"
            ? "the chance of " + lower_case(field.title) + ", given that the cell burns"
            : field.meaning;
    if (field.is_pictured && is_wanted(field)) page.picture(picture, field.file + ": " + meaning + ".");
  }
}

void RunReport::add_progression() {
  if (inputs.settings.isochrone_s() == 0) return;
  page.heading("Progression");
  page.picture(bytes_of(burned.folder / "progression.png"),
               "isochrones.gpkg has these outlines, which are " +
                   format_duration(inputs.settings.isochrone_s()) + " apart.");
}

void RunReport::add_agreement() {
  if (result.scores.empty()) return;
  page.heading("Against the observed fire");
  page.picture(bytes_of(burned.folder / "agreement.png"),
               "The overlap is the area in both fires, divided by the area in either.");
  TableRows rows{{"After", "Overlap", "Simulated over observed area", "Only observed", "Only simulated"}};
  const auto area_of = [&](std::int64_t cells) { return area(static_cast<double>(cells) * cell_ha, 4); };
  for (const Agreement& one : result.scores)
    rows.push_back({format_duration(one.time_s), fmt::format("{:.2f}", one.overlap()),
                    fmt::format("{:.2f}", one.area_ratio()), area_of(one.missed), area_of(one.spurious)});
  page.table(rows);
}

void RunReport::add_record() {
  if (estimator.sampling != Sampling::history || !inputs.seasons) return;
  page.heading("Against the fire record");
  const PastSeasons past = past_seasons_of(inputs.seasons->climate, inputs.settings.history);
  const Moments& fires = result.statistics.fires_per_season();
  const Moments& cells = result.statistics.cells_per_season();

  page.table({{"", "Record", "Simulated", "Standard error"},
              {"Large fires a year", fmt::format("{:.4g}", past.fires_per_season),
               fmt::format("{:.4g}", fires.mean()), fmt::format("{:.2g}", fires.standard_error())},
              {"Area a year", area(past.hectares_per_season), area(cells.mean() * cell_ha),
               area(cells.standard_error() * cell_ha)},
              {"Largest fire", area(past.sizes.back().x),
               area(static_cast<double>(result.totals.largest_cells) * cell_ha), ""}});
  page.paragraph(
      "The errors are those of the simulated means, with the season as the unit of sampling. A cell that "
      "two fires of one season burn counts twice in the area, and once in the map.");
  SizeSample simulated = scaled(result.statistics.size_curve(), cell_ha, 1);
  for (double below = 0; Vec2 & size : simulated) size.y -= std::exchange(below, size.y);
  const double min_ha = std::max(past.large_fire_ha, cell_ha);
  Chart chart{"% of large fires no larger",
              area.name(),
              {{"record", ink, scaled(size_curve_above(past.sizes, min_ha), area.factor, 100)},
               {"simulated", simulated_red, scaled(size_curve_above(simulated, min_ha), area.factor, 100)}},
              true};
  std::erase_if(chart.series, [](const Chart::Series& series) { return series.points.empty(); });
  if (!chart.series.empty())
    page.chart(chart,
               "Fires of at least " + area(min_ha, 4) + ". `burnscape calibrate` brings the two together.");
}

void RunReport::add_fires() {
  page.heading("Fire sizes and convergence");
  const FireTotals& totals = result.totals;
  const std::vector<Vec2> means = scaled(result.statistics.running_mean(), 1, cell_ha);
  TableRows rows{
      {"Fires", "Mean size", "Largest", "Reached the edge"},
      {with_thousands(totals.fires), area(means.back().y, 4),
       area(static_cast<double>(totals.largest_cells) * cell_ha, 4), with_thousands(totals.reached_edge)}};
  if (inputs.settings.spot_probability() > 0) {
    rows[0].emplace_back("Spot fires");
    rows[1].push_back(with_thousands(totals.spot_fires));
  }
  page.table(rows);
  if (result.relative_error)
    page.paragraph(fmt::format("The map's summed standard error is {:.3g}% of its summed probability.",
                               100 * *result.relative_error));
  add_maps([](const MapField& field) { return field.dataset == "standard_error"; });
  if (totals.fires == 1) return;
  page.chart({"Fire sizes",
              area.name(),
              {{"% of fires no larger", simulated_red,
                scaled(result.statistics.size_curve(), area.factor * cell_ha, 100)}},
              true},
             "Fires that burned nothing count as one cell.");
  page.chart({"Mean size",
              "fires, in a random order",
              {{area.name(), simulated_red, scaled(means, 1, area.factor)}},
              true},
             "A line that has levelled off shows that there are fires enough for the mean. Single cells "
             "need far more.");
  const std::optional<double> target = inputs.settings.output.target_error;
  if (!target || burned.error_checks.empty()) return;
  const std::vector<Vec2> errors = scaled(burned.error_checks, static_cast<double>(inputs.fires.count), 100);
  page.chart(
      {"Error of the map",
       "fires",
       {{"%", simulated_red, errors},
        {"target", {150, 150, 155}, {{errors.front().x, 100 * *target}, {errors.back().x, 100 * *target}}}},
       true},
      "Summed standard error over summed probability, whenever it was measured.");
}

void write_run_report(const Context& context, const Inputs& inputs, const Burned& burned,
                      const RunResult& result, const MapFurniture& furniture,
                      std::span<const std::string> map_pictures) {
  RunReport report{context, inputs, burned, result, furniture, map_pictures};
  HtmlPage& page = report.page;
  report.add_overview();
  page.heading("Where fire is likely");
  report.add_maps([](const MapField& field) { return field.dataset == "burn_probability"; });
  report.add_progression();
  report.add_agreement();
  report.add_values();
  report.add_assets();
  report.add_districts();
  report.add_treatments();
  if (result.heading.estimator.layers.flames >= 0) page.heading("How intense it would be");
  report.add_maps([](const MapField& field) {
    return field.dataset.find("flame_length") != std::string::npos ||
           field.dataset.find("intensity") != std::string::npos;
  });
  report.add_record();
  report.add_fires();
  report.add_weather();
  add_warnings(context, page);
  page.heading("The case");
  page.listing(result.heading.resolved_case);
  add_timings(context, burned, page);
  page.save(burned.folder / "report.html");
}

}  // namespace burnscape

#pragma once

#include "api/report_parts.hpp"

namespace burnscape {

/// Writes report.html from the files that are already staged. Only the root calls this.
void write_run_report(const Context& context, const Inputs& inputs, const Burned& burned,
                      const RunResult& result, const MapFurniture& furniture,
                      std::span<const std::string> map_pictures);

/// A RunReport builds report.html, a section at a time. Each group of sections has a source file.
struct RunReport {
  const Context& context;
  const Inputs& inputs;
  const Burned& burned;
  const RunResult& result;
  const MapFurniture& furniture;
  std::span<const std::string> pictures;
  const Estimator& estimator = result.heading.estimator;
  DisplayUnits shown = furniture.units;
  DisplayUnit area = shown.area();
  double cell_ha = inputs.grid().cell_area_ha();
  /// What an expected figure is the mean of.
  std::string per_sample = estimator.is_annual() ? "a year" : "a fire";
  HtmlPage page{title_of(inputs, result.heading.fields.front().title)};

  // run_report.cpp
  void add_overview();
  /// Adds the pictures of the fields for which `is_wanted` holds.
  void add_maps(const std::function<bool(const MapField&)>& is_wanted);
  void add_progression();
  void add_agreement();
  void add_record();
  void add_fires();

  // report_losses.cpp
  void add_loss_figures(std::vector<KeyFigure>& figures) const;
  void add_values();
  void add_assets();
  void add_districts();
  void add_treatments();

  // report_weather.cpp
  void add_weather();
  void add_wind_map(int scenario);
  void add_periods();
  void add_classes();
  void add_wind_directions();
};

}  // namespace burnscape

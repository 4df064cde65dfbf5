#pragma once

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/program.hpp"

namespace burnscape::test {

/// The case has random fires in grass, shrubs and forest, on four storage tiles, around a town that cannot
/// burn.
class RiskStudy : public CaseTest {
 protected:
  static constexpr Box town{246, 120, 266, 136};
  static constexpr const char* harm = "[-10, -25, -40, -55, -70, -85]";

  RiskStudy() {
    scratch.write_raster("fuel.tif", grid, {fuel_at});
    scratch.write_raster("cover.tif", grid, {cover_at});
    scratch.write_raster("homes.tif", grid, {homes_at});
    scratch.write("case.yaml", case_text());
  }

  static double fuel_at(Cell cell) {
    constexpr std::array fuels{102, 122, 165, 145, 165, 183};
    return town.contains(cell) ? 91 : fuels[(cell.column / 23 + 2 * (cell.row / 31)) % fuels.size()];
  }
  static double cover_at(Cell cell) { return fuel_at(cell) > 160 ? 60 : 0; }
  static double homes_at(Cell cell) { return town.grown(4).contains(cell) ? 1 + cell.column % 3 : 0; }

  static std::string case_text(const std::string& treatments = "") {
    return fmt::format(R"(landscape:
  elevation: 0
  fuel: fuel.tif
  canopy_cover: {{file: cover.tif, unit: percent}}
  canopy_height: 18 m
  canopy_base_height: 1 m
  canopy_bulk_density: 0.15 kg/m3
  treatments: {}
north: grid
wind: {{model: uniform}}
weather:
  wind_speed: 35 km/h
  wind_from: 260
  moisture: {{dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70}}
  duration: 70 min
ignitions: {{random: 900}}
)",
                       treatments);
  }

  /// Writes a GeoJSON file of named boxes of cells. Each has its place in the list as its `phase`.
  void write_boxes(const std::string& name, const std::vector<std::pair<std::string, Box>>& boxes) const {
    nlohmann::json all{{"type", "FeatureCollection"},
                       {"crs", {{"type", "name"}, {"properties", {{"name", "EPSG:32632"}}}}}};
    for (const auto& [label, box] : boxes) {
      nlohmann::json ring;
      for (const Cell corner : {Cell{box.west, box.north},
                                {box.west, box.south},
                                {box.east, box.south},
                                {box.east, box.north},
                                {box.west, box.north}})
        ring.push_back(
            {grid.point_at(corner.column, corner.row).x, grid.point_at(corner.column, corner.row).y});
      const std::size_t phase = all["features"].size();
      all["features"].push_back(
          {{"type", "Feature"},
           {"properties", {{"name", label}, {"phase", phase}}},
           {"geometry", {{"type", "Polygon"}, {"coordinates", nlohmann::json::array({ring})}}}});
    }
    scratch.write(name, all.dump());
  }

  /// Writes a CSV of points at the centres of cells, each with a `worth` of its place in the list, from 1.
  void write_points(const std::string& name, const std::vector<Cell>& cells) const {
    std::string text = "x,y,worth\n";
    for (int worth = 1; const Cell cell : cells)
      text += fmt::format("{},{},{}\n", grid.centre_of(cell).x, grid.centre_of(cell).y, worth++);
    scratch.write(name, text);
  }

  static std::string homes(const std::string& more = "") {
    return fmt::format("output.values=[{{name: homes, file: homes.tif, response: {}{}}}]", harm, more);
  }
  static double sum_of(const Raster<double>& map) {
    return std::accumulate(map.values().begin(), map.values().end(), 0.0);
  }
  [[nodiscard]] double sum_of(const std::string& table, const std::string& column) const {
    double sum = 0;
    for (const auto& row : rows(table)) sum += std::stod(row.at(column));
    return sum;
  }

  Grid grid = utm_grid(320, 290);
};

}  // namespace burnscape::test

#include "api/page_files.hpp"

#include "api/map_furniture.hpp"
#include "comm/collectives.hpp"
#include "io/report/fuel_picture.hpp"

namespace burnscape {
namespace {

constexpr int page_format_version = 1;

std::string as_css(Colour colour) { return fmt::format("#{:06x}", colour.packed()); }

}  // namespace

Json map_frame(const Inputs& inputs) {
  const Grid& grid = inputs.grid();
  const Weather& weather = inputs.settings.weather;
  Json frame{{"format_version", page_format_version},
             {"start", nullptr},
             {"times_s", inputs.settings.output.times_s},
             {"overlays", Json::array()}};
  if (weather.start_s && !weather.scenario_file) frame["start"] = format_timestamp(*weather.start_s);
  for (const Overlay& overlay : furniture_of(inputs).overlays) {
    Json lines = Json::array();
    for (const std::vector<Vec2>& line : overlay.lines) {
      Json& places = lines.emplace_back();
      for (const Vec2 point : line)
        places.push_back(
            {std::round(10 * grid.place_of(point).x) / 10, std::round(10 * grid.place_of(point).y) / 10});
    }
    frame["overlays"].push_back(
        {{"name", overlay.label}, {"colour", as_css(overlay.colour)}, {"lines", lines}});
  }
  return frame;
}

void preview_landscape(Context& context, CaseText source, const std::filesystem::path& folder) {
  source.overrides.insert(source.overrides.end(),
                          {"weather={wind_speed: 0 m/s, wind_from: 0}", "wind=", "ignitions=", "fire=",
                           "output=", "history=", "landscape.barriers=", "landscape.treatments="});
  const Case settings = load_case(context, source, Purpose::wind).settings;
  on_root(context.comm, [&] {
    const RasterLandscape landscape(settings.landscape, North::grid, context.observer);
    const Grid& grid = landscape.grid();
    const FuelPicture picture =
        draw_fuels(landscape, settings.landscape.is_fbp, landscape.layer(Layer::fuel) != nullptr);
    picture.canvas.save_png(folder / "fuels.png");
    Json legend = Json::array();
    for (const auto& [entry, share] : picture.legend)
      legend.push_back({{"name", entry.label}, {"colour", as_css(entry.colour)}, {"share", share}});
    write_json(folder / "preview.json", {{"format_version", page_format_version},
                                         {"columns", grid.columns},
                                         {"rows", grid.rows},
                                         {"cell_m", grid.cell_m},
                                         {"west", grid.north_west.x},
                                         {"north", grid.north_west.y},
                                         {"crs", grid.crs_wkt},
                                         {"ground_cells_per_pixel", picture.cells_per_pixel},
                                         {"fuels", legend}});
  });
}

}  // namespace burnscape

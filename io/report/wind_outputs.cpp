#include "io/report/wind_outputs.hpp"

#include "base/curve.hpp"
#include "base/math.hpp"
#include "io/results/shared_geotiffs.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {
namespace {

constexpr int arrows_across = 30;

/// Returns the bearing that the wind blows from.
float from_deg(Vec2 velocity) { return math::bearing_deg(-1.0 * velocity); }

void draw_arrow(Canvas& canvas, Vec2 middle, Vec2 span) {
  const Vec2 tip = middle + 0.5 * span;
  const Vec2 back = -std::min(7.0, 0.45 * length(span)) * unit(span);
  const Vec2 side{0.45 * back.y, -0.45 * back.x};
  const std::vector<Vec2> arrow{tip - span, tip, tip + back + side, tip, tip + back - side};
  // A white edge keeps the arrow legible on any colour.
  canvas.line(arrow, 3.2, Colour{});
  canvas.line(arrow, 1.5, {20, 20, 30});
}

void write_ascii_grid(const std::filesystem::path& path, const Grid& grid, Raster<float> values,
                      GDALDataType type) {
  const GDALDatasetUniquePtr source = in_memory(grid, type, values.values());
  if (!grid.crs_wkt.empty()) source->SetProjection(grid.crs_wkt.c_str());
  source->GetRasterBand(1)->SetNoDataValue(no_data_value);
  const CPLConfigOptionSetter no_sidecar("GDAL_PAM_ENABLED", "NO", false);
  save_copy(*source, "AAIGrid", path, type == GDT_Float32 ? "DECIMAL_PRECISION=2" : nullptr);
}

}  // namespace

float write_wind_rasters(Communicator& comm, int threads, const std::filesystem::path& folder,
                         const MeshWind& wind) {
  const auto tiles_at = [&](Box columns, Range /*bands*/) {
    const WindField field = wind.read(columns);
    const auto masked = [&](auto value_of) {
      return tabulate(columns, [&](Cell column) {
        return field.mapped[column] != 0 ? value_of(field.on_case_axes(column)) : no_data_value;
      });
    };
    return std::vector{masked([](Vec2 velocity) { return static_cast<float>(length(velocity)); }),
                       masked(from_deg)};
  };
  const std::vector<RasterFile> files{
      {folder / "wind_speed.tif", {{"wind speed", "m/s"}}},
      {folder / "wind_from.tif", {{"direction that the wind blows from", "degree"}}, false}};
  return static_cast<float>(
      SharedGeoTiffs<float>{wind.mesh, files, tiles_at, true, threads}.write(comm).front().highest);
}

Canvas draw_wind(const MeshWind& wind, const Grid& landscape, const Hillshade& hillshade,
                 const MapFurniture& furniture, const std::string& caption, int longest_side_px) {
  const Box pixels = hillshade.shades().box();
  const Tiling sampling = hillshade.sampling();
  const int apart = std::max(1, std::max(pixels.width(), pixels.height()) / arrows_across);
  const Cell first{std::min(apart, pixels.width()) / 2, std::min(apart, pixels.height()) / 2};
  std::vector<std::pair<Vec2, Vec2>> arrows;
  Raster<float> speeds_ms(pixels);
  for_each_tile_along_curve(pixels, {std::max(1, storage_tiling.side / sampling.side)}, [&](Box block) {
    SurfaceWind local;
    try {
      local = wind.over(sampling.cells_of(block), landscape);
    } catch (const UnsolvedWind&) {
      return;
    }
    for_each_cell(block, [&](Cell pixel) {
      if (!hillshade.shades()[pixel].mapped) return;
      const Cell cell{pixel.column * sampling.side + sampling.side / 2,
                      pixel.row * sampling.side + sampling.side / 2};
      const Vec2 velocity = widen(local.view().at(cell, {}));
      speeds_ms[pixel] = static_cast<float>(length(velocity));
      if (Cell{pixel.column % apart, pixel.row % apart} == first && length(velocity) > 0)
        arrows.emplace_back(Vec2{cell.column + 0.5, cell.row + 0.5}, Vec2{velocity.x, -velocity.y});
    });
  });
  double fastest_ms = 0;
  for (const auto& [cells, velocity] : arrows) fastest_ms = std::max(fastest_ms, length(velocity));
  const MapPicture picture(landscape, hillshade, furniture, longest_side_px);
  Canvas canvas = picture.draw(speeds_ms, {"Wind", caption, furniture.units.speed()});
  const double spacing_px =
      picture.place_of({static_cast<double>(apart) * sampling.side, 0}).x - picture.place_of({}).x;
  for (const auto& [cells, velocity] : arrows)
    draw_arrow(canvas, picture.place_of(cells), spacing_px / fastest_ms * velocity);
  return canvas;
}

std::optional<AtmUnits> atm_units_at(double height_m) {
  if (std::fabs(height_m - units::standard_wind_height) < 0.1) return AtmUnits::english;
  return std::fabs(height_m - 10) < 0.1 ? std::optional(AtmUnits::metric) : std::nullopt;
}

std::vector<std::string> atm_file_names(const Grid& landscape) {
  std::vector<std::string> names{"wind.atm", "wind_vel.asc", "wind_ang.asc"};
  if (!landscape.crs_wkt.empty()) names.insert(names.end(), {"wind_vel.prj", "wind_ang.prj"});
  return names;
}

void write_atm(const std::filesystem::path& folder, const MeshWind& wind, const Grid& landscape,
               AtmUnits kind) {
  // FARSITE and FlamMap need wind on every cell, so a mesh that falls short is padded with its edge values.
  const Box padded = hull(wind.mesh.box(), cells_meeting(landscape, wind.mesh));
  const Grid grid = wind.mesh.part(padded);
  const WindField field = wind.read(wind.mesh.box());
  const auto wind_at = [&](Cell column) {
    return field.on_case_axes(
        {std::clamp(column.column, 0, wind.mesh.columns - 1), std::clamp(column.row, 0, wind.mesh.rows - 1)});
  };
  const double unit_ms = kind == AtmUnits::english ? units::mile_per_hour : units::km_per_hour;
  const auto speed_at = [&](Cell column) { return static_cast<float>(length(wind_at(column)) / unit_ms); };
  const auto from_at = [&](Cell column) { return from_deg(wind_at(column)); };
  write_ascii_grid(folder / "wind_vel.asc", grid, tabulate(padded, speed_at), GDT_Float32);
  write_ascii_grid(folder / "wind_ang.asc", grid, tabulate(padded, from_at), GDT_Int32);
  const std::string system = kind == AtmUnits::english ? "ENGLISH" : "METRIC";
  write_text(folder / "wind.atm", "WINDS\n" + system + "\n01 01 1200 wind_vel.asc wind_ang.asc\n");
}

}  // namespace burnscape

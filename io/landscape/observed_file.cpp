#include "io/landscape/observed_file.hpp"

#include <set>

#include "base/quantity.hpp"
#include "io/landscape/resampled_layer.hpp"
#include "io/landscape/vector_access.hpp"

namespace burnscape {
namespace {

constexpr std::size_t max_observed_times = 1000;

Raster<float> unburned_over(Box extent, const InputFile& file, std::int64_t max_cells) {
  if (extent.area() > max_cells)
    throw FileError(
        file, " spans {}, and the memory budget allows {}; use one fire's perimeters, or a larger --memory",
        counted(extent.area(), "cell"), with_thousands(max_cells));
  return Raster<float>(extent.empty() ? Box{} : extent, no_data_value);
}

/// Returns a feature's time after the start, if it states one.
std::optional<double> observed_time_s(const OGRFeature& feature, const InputFile& file, FireClock& clock) {
  // After our own names come those of NIFC's perimeters, and of FARSITE's.
  constexpr std::array<std::pair<const char*, double>, 9> fields{{{"time", 0},
                                                                  {"datetime", 0},
                                                                  {"date_time", 0},
                                                                  {"poly_PolygonDateTime", 0},
                                                                  {"PolygonDateTime", 0},
                                                                  {"date", 0},
                                                                  {"time_h", units::hour},
                                                                  {"minutes", units::minute},
                                                                  {"Elapsed_Mi", units::minute}}};
  for (const auto& [name, unit_s] : fields) {
    const int field = feature.GetFieldIndex(name);
    std::string text(field >= 0 ? trimmed(feature.GetFieldAsString(field)) : "");
    if (text.empty()) continue;
    if (const int date = feature.GetFieldIndex("date"); date >= 0 && unit_s == 0 && parse_clock(text))
      text = fmt::format("{} {}", feature.GetFieldAsString(date), text);
    const std::optional<double> number = parse_number(text);
    if (number && unit_s > 0) return *number * unit_s;
    const std::optional<Timestamp> time = unit_s == 0 ? parse_timestamp(text) : std::nullopt;
    // A date alone means the end of that day.
    const double rest_of_day_s = text.find(':') == std::string::npos && text.size() <= 10 ? units::day : 0;
    if (time && clock.start_s) return clock.clock.timestamp_of(*time) + rest_of_day_s - *clock.start_s;
    throw FileError(file, ", feature {}: {} is '{}'; {}", feature.GetFID(), name, text.substr(0, 60),
                    time         ? "a date needs weather.start"
                    : unit_s > 0 ? "write a number"
                                 : timestamp_advice(text));
  }
  return std::nullopt;
}

/// Returns the area within a feature's shape. FARSITE writes its perimeters as closed lines.
std::unique_ptr<OGRGeometry> area_of(const OGRFeature& feature, const InputFile& file) {
  std::unique_ptr<OGRGeometry> shape(feature.GetGeometryRef()->getLinearGeometry());
  if (shape->getDimension() == 1) {
    const std::unique_ptr<OGRGeometry> lines(OGRGeometryFactory::forceToMultiLineString(shape.release()));
    shape = std::make_unique<OGRMultiPolygon>();
    // A line that is not closed stays a line, which a set of polygons does not take.
    for (const OGRGeometry* line : *lines->toGeometryCollection())
      shape->toMultiPolygon()->addGeometry(
          std::unique_ptr<OGRGeometry>(OGRGeometryFactory::forceToPolygon(line->clone())).get());
  }
  if (shape->getDimension() != 2 || shape->IsEmpty() != 0)
    throw FileError(file, ", feature {} encloses no area; give polygons, or closed lines", feature.GetFID());
  return shape;
}

/// Perimeters holds the shapes that were seen at each time. Those without a time are at 0.
struct Perimeters {
  std::map<double, std::vector<std::unique_ptr<OGRGeometry>>> by_time_s;
  bool is_timed = false;
};

Perimeters read_perimeters(const InputFile& file, const Grid& grid, FireClock& clock, Observer& observer) {
  Perimeters read;
  std::int64_t late = 0;
  for (LayerOnGrid& layer : layers_on_grid(file, grid, observer)) {
    while (const OGRFeatureUniquePtr feature = layer.next()) {
      if (feature->GetGeometryRef() == nullptr || feature->GetGeometryRef()->IsEmpty() != 0) continue;
      const std::optional<double> time_s = observed_time_s(*feature, file, clock);
      if (std::exchange(read.is_timed, time_s.has_value()) != time_s.has_value() &&
          (late > 0 || !read.by_time_s.empty()))
        throw FileError(file,
                        ", feature {}: some perimeters have a time, and others none; give each its time",
                        feature->GetFID());
      if (time_s > clock.duration_s) {
        ++late;
      } else {
        read.by_time_s[std::max(0.0, time_s.value_or(0))].push_back(area_of(*feature, file));
      }
    }
  }
  if (read.is_timed && read.by_time_s.upper_bound(0) == read.by_time_s.end())
    throw FileError(
        file,
        " has no perimeter from the time in which the fire burns; check weather.start and the duration");
  if (read.by_time_s.size() > max_observed_times)
    throw FileError(file, " has more than the limit of {}", counted(max_observed_times, "time"));
  if (late > 0)
    observer.warn(fmt::format("{} has {} from after the fire's end, which the score leaves out", file.path,
                              counted(late, "perimeter")));
  return read;
}

ObservedFire fire_of_perimeters(const Perimeters& read, const InputFile& file, const Grid& grid,
                                std::int64_t max_cells, Observer& observer) {
  Box extent;
  for (const auto& [time_s, shapes] : read.by_time_s) {
    for (const auto& shape : shapes) extent = hull(extent, cells_around(*shape, grid));
  }
  const Box on_map = intersection(extent, grid.box());
  ObservedFire fire{unburned_over(on_map, file, max_cells)};
  if (on_map.empty()) return fire;
  if (on_map != extent)
    observer.warn(file.path + " reaches the edge of the landscape, and only what lies on it is scored");
  for (const auto& [time_s, owned] : read.by_time_s) {
    std::vector<OGRGeometry*> shapes(owned.size());
    std::ranges::transform(owned, shapes.begin(), [](const auto& shape) { return shape.get(); });
    const Raster<std::uint8_t> inside = rasterise(shapes, grid, on_map, Coverage::centres);
    const auto minutes = static_cast<float>(time_s / units::minute);
    for_each_cell(on_map, [&](Cell cell) {
      if (inside[cell] != 0 && fire.minutes[cell] == no_data_value) fire.minutes[cell] = minutes;
    });
    if (time_s > 0) fire.times_s.push_back(time_s);
  }
  return fire;
}

ObservedFire fire_of_raster(const InputFile& file, const Grid& grid, double duration_s, double interval_s,
                            std::int64_t max_cells) {
  ResampledLayer layer(file, grid, ResampledLayer::Kind::classes);
  const std::optional<double> unit_s = parse_scaled_unit(layer.unit(), Dimension::time);
  const auto for_each_value = [&](Box box, auto visit) {
    for_each_cell(storage_tiling.tiles_over(box), [&](Cell tile) {
      const Raster<double> values = layer.read(intersection(storage_tiling.cells_of(tile), box), 0);
      for_each_cell(values.box(), [&](Cell cell) {
        if (values[cell] >= 0) visit(cell, values[cell]);
      });
    });
  };
  Box extent;
  std::int64_t zeros = 0;
  std::int64_t others = 0;
  bool has_fractions = false;
  for_each_value(grid.box(), [&](Cell cell, double value) {
    ++(value == 0 ? zeros : others);
    has_fractions = has_fractions || (value > 1 && value != std::floor(value));
    if (value > 0 || unit_s) extent = hull(extent, Box::of(cell));
  });
  // FARSITE's arrival times state no unit, and are 0 within the ignition. In a map of classes, 0 is unburned.
  const bool zero_burned = unit_s || (has_fractions && zeros + others < grid.box().area());
  ObservedFire fire{unburned_over(extent, file, max_cells)};
  double last_s = 0;
  for_each_value(extent, [&](Cell cell, double value) {
    const double time_s = value * unit_s.value_or(0);
    last_s = std::max(last_s, time_s);
    if ((value > 0 || zero_burned) && time_s <= duration_s)
      fire.minutes[cell] = static_cast<float>(time_s / units::minute);
  });
  if (last_s > 0)
    fire.times_s =
        times_within(std::min(duration_s, interval_s * std::ceil(last_s / interval_s)), interval_s);
  return fire;
}

}  // namespace

ObservedFire read_observed_fire(const InputFile& file, const Grid& grid, FireClock clock, double interval_s,
                                std::int64_t max_cells, Observer& observer) {
  ObservedFire fire =
      holds_features(file)
          ? fire_of_perimeters(read_perimeters(file, grid, clock, observer), file, grid, max_cells, observer)
          : fire_of_raster(file, grid, clock.duration_s, interval_s, max_cells);
  if (std::ranges::all_of(fire.minutes.values(), [](float minutes) { return minutes == no_data_value; }))
    throw FileError(file, " has no burned ground on the landscape; check its coordinates and its CRS");
  return fire;
}

}  // namespace burnscape

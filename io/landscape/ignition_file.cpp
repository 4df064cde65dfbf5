#include "io/landscape/ignition_file.hpp"

#include <filesystem>

#include "io/landscape/point_columns.hpp"
#include "io/landscape/vector_access.hpp"
#include "io/tables/time_columns.hpp"

namespace burnscape {
namespace {

/// The cell under a point, or one just beyond the grid.
Cell cell_under(const Grid& grid, Vec2 point) {
  const auto index = [&](double metres, int size) {
    return static_cast<int>(std::fmin(std::fmax(std::floor(metres / grid.cell_m), -1), size));
  };
  return {index(point.x - grid.north_west.x, grid.columns), index(grid.north_west.y - point.y, grid.rows)};
}

class FeatureRasterizer {
 public:
  FeatureRasterizer(const Grid& grid, bool with_names, std::optional<FireClock> clock)
      : grid_(grid),
        with_names_(with_names),
        reads_starts_(clock.has_value()),
        clock_(std::move(clock).value_or(FireClock{})) {}

  [[nodiscard]] bool reads_starts() const { return reads_starts_; }

  /// Sets when the feature in hand is lit. Returns what is wrong with that, if anything.
  std::string start_after(double delay_s) {
    delay_s_ = delay_s;
    const double duration_s = clock_.duration_s;
    return delay_s >= 0 && delay_s <= duration_s
               ? ""
               : concat("that is ", delay_s / units::minute, " min after the fire's start, and it burns for ",
                        duration_s / units::minute, " min");
  }

  std::string start_at(Timestamp time) {
    if (!clock_.start_s)
      return "a date needs one start for all fires; set weather.start, or give start_min instead";
    std::string fault = start_after(clock_.clock.timestamp_of(time) - *clock_.start_s);
    if (fault.empty() || !time.zone_s) return fault;
    return concat(fault, ". The case's clock is ", format_zone(clock_.clock.utc_offset_s().value_or(0)),
                  ", which weather.utc_offset sets");
  }

  void light(Vec2 point) {
    const Cell cell = cell_under(grid_, point);
    if (grid_.box().contains(cell)) result_.ignited.push_back({result_.features, cell});
  }

  void light(OGRGeometry& whole) {
    for (std::vector<OGRGeometry*> parts{&whole}; !parts.empty();) {
      OGRGeometry& part = *parts.back();
      parts.pop_back();
      const OGRwkbGeometryType type = wkbFlatten(part.getGeometryType());
      if (part.IsEmpty() != 0) continue;
      if (type == wkbPoint) {
        light(Vec2{part.toPoint()->getX(), part.toPoint()->getY()});
      } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
        for (OGRGeometry* member : *part.toGeometryCollection()) parts.push_back(member);
      } else {
        const std::unique_ptr<OGRGeometry> straight(part.getLinearGeometry());
        light_shape(*straight);
      }
    }
  }

  void end_feature(std::string_view name) {
    if (delay_s_ > 0 || !result_.delays_s.empty()) {
      result_.delays_s.resize(first_cell_);
      result_.delays_s.resize(result_.ignited.size(), delay_s_);
    }
    first_cell_ = result_.ignited.size();
    delay_s_ = 0;
    ++result_.features;
    if (with_names_) result_.names.emplace_back(name);
  }
  IgnitionFeatures take() { return std::move(result_); }

 private:
  void light_shape(OGRGeometry& shape) {
    OGREnvelope extent;
    shape.getEnvelope(&extent);
    const Box cells = intersection(hull(Box::of(cell_under(grid_, {extent.MinX, extent.MaxY})),
                                        Box::of(cell_under(grid_, {extent.MaxX, extent.MinY}))),
                                   grid_.box());

    constexpr Tiling canvases{4096};
    for_each_cell(canvases.tiles_over(cells), [&](Cell tile) {
      const Raster<std::uint8_t> inked =
          rasterise(std::array{&shape}, grid_, intersection(canvases.cells_of(tile), cells));
      for_each_cell(inked.box(), [&](Cell cell) {
        if (inked[cell] != 0) result_.ignited.push_back({result_.features, cell});
      });
    });
  }

  const Grid& grid_;
  bool with_names_;
  bool reads_starts_;
  FireClock clock_;
  // Of the feature in hand.
  double delay_s_ = 0;
  std::size_t first_cell_ = 0;
  IgnitionFeatures result_;
};

/// The names under which a feature may give its start: with the unit of a delay, or with 0 for a date.
constexpr std::array<std::pair<const char*, double>, 4> start_names{
    {{"start", 0}, {"start_time", 0}, {"start_min", units::minute}, {"start_h", units::hour}}};

class StartColumn {
 public:
  StartColumn(const Table& table, bool is_wanted) {
    for (const auto& [name, unit_s] : start_names) {
      if (!is_wanted || column_) return;
      column_ = table.header().find({name});
      if (!column_) continue;
      unit_s_ = unit_s;
      if (unit_s == 0) timestamps_.emplace(table, *column_);
    }
  }

  void read(const Table& table, FeatureRasterizer& engine) const {
    if (!column_ || table.text(*column_).empty()) return;
    const std::string fault = timestamps_ ? engine.start_at(timestamps_->read(table))
                                          : engine.start_after(unit_s_ * table.number(*column_));
    if (!fault.empty()) table.reject(*column_, fault);
  }

 private:
  std::optional<std::size_t> column_;
  double unit_s_ = 0;
  std::optional<TimeColumns> timestamps_;
};

void read_start(const OGRFeature& feature, const InputFile& file, FeatureRasterizer& engine) {
  for (const auto& [name, unit_s] : start_names) {
    const int field = feature.GetFieldIndex(name);
    const std::string text(field >= 0 ? trimmed(feature.GetFieldAsString(field)) : "");
    if (text.empty()) continue;
    std::string fault = unit_s > 0 ? "write a number" : timestamp_advice(text);
    if (const std::optional<double> delay = parse_number(text); delay && unit_s > 0)
      fault = engine.start_after(*delay * unit_s);
    if (const std::optional<Timestamp> time = parse_timestamp(text); time && unit_s == 0)
      fault = engine.start_at(*time);
    if (!fault.empty())
      refuse_file(file, ", feature ", feature.GetFID(), ": ", name, " is '", text.substr(0, 60), "'; ",
                  fault);
    return;
  }
}

void read_point_table(const InputFile& file, const Grid& grid, FeatureRasterizer& engine,
                      Observer& observer) {
  if (!file.layer.empty()) refuse_file(file, " is a table, and has no layers; remove `layer`");
  Table table(file, PointColumns::are_in, PointColumns::description);
  PointColumns columns(table.header(), file, grid, observer);
  const std::optional<std::size_t> name = table.header().find({"name", "id"});
  const StartColumn starts(table, engine.reads_starts());
  for (; table.next_row(); engine.end_feature(name ? table.text(*name) : "")) {
    starts.read(table, engine);
    if (const std::optional<Vec2> point = columns.read(table)) engine.light(*point);
  }
}

void read_vector_layer(LayerOnGrid& layer, const InputFile& file, FeatureRasterizer& engine) {
  while (const OGRFeatureUniquePtr feature = layer.next()) {
    if (engine.reads_starts()) read_start(*feature, file, engine);
    if (OGRGeometry* shape = feature->GetGeometryRef()) engine.light(*shape);
    const int name = feature->GetFieldIndex(feature->GetFieldIndex("name") >= 0 ? "name" : "id");
    engine.end_feature(name >= 0 ? feature->GetFieldAsString(name) : "");
  }
}

}  // namespace

IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid, Observer& observer,
                                    bool with_names, std::optional<FireClock> clock) {
  FeatureRasterizer engine(grid, with_names, std::move(clock));
  const std::string extension = extension_of(file);
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    read_point_table(file, grid, engine, observer);
  } else {
    for (LayerOnGrid& layer : layers_on_grid(file, grid, observer)) read_vector_layer(layer, file, engine);
  }
  return engine.take();
}

}  // namespace burnscape

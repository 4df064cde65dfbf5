#include "io/landscape/ignition_file.hpp"

#include "io/landscape/point_columns.hpp"
#include "io/landscape/vector_access.hpp"
#include "io/tables/time_columns.hpp"

namespace burnscape {
namespace {

/// A FeatureRasterizer collects ignited cells. For each feature, set its start, ignite it, then end it.
class FeatureRasterizer {
 public:
  FeatureRasterizer(const Grid& grid, bool with_names, std::optional<FireClock> clock)
      : grid_(grid),
        with_names_(with_names),
        reads_starts_(clock.has_value()),
        clock_(std::move(clock).value_or(FireClock{})) {}

  [[nodiscard]] bool reads_starts() const { return reads_starts_; }

  /// Both set when the current feature ignites, and return what is wrong with that time, or "".
  std::string start_after(double delay_s) {
    delay_s_ = delay_s;
    const double duration_s = clock_.duration_s;
    return delay_s >= 0 && delay_s <= duration_s
               ? ""
               : fmt::format("that is {:.10g} min after the fire's start, and it burns for {:.10g} min",
                             delay_s / units::minute, duration_s / units::minute);
  }

  std::string start_at(Timestamp time) {
    if (!clock_.start_s)
      return "a date needs one start for all fires; set weather.start, or give start_min instead";
    std::string fault = start_after(clock_.clock.timestamp_of(time) - *clock_.start_s);
    if (fault.empty() || !time.zone_s) return fault;
    return fmt::format("{}. The case's clock is {}, which weather.utc_offset sets", fault,
                       format_zone(clock_.clock.utc_offset_s().value_or(0)));
  }

  void ignite(Vec2 point) {
    const Cell cell = cell_under(grid_, point);
    if (grid_.box().contains(cell)) result_.ignited.push_back({result_.features, cell});
  }

  void ignite(OGRGeometry& whole) {
    for (std::vector<OGRGeometry*> parts{&whole}; !parts.empty();) {
      OGRGeometry& part = *parts.back();
      parts.pop_back();
      const OGRwkbGeometryType type = wkbFlatten(part.getGeometryType());
      if (part.IsEmpty() != 0) continue;
      if (type == wkbPoint) {
        ignite(Vec2{part.toPoint()->getX(), part.toPoint()->getY()});
      } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
        for (OGRGeometry* member : *part.toGeometryCollection()) parts.push_back(member);
      } else {
        const std::unique_ptr<OGRGeometry> straight(part.getLinearGeometry());
        ignite_shape(*straight);
      }
    }
  }

  void add_amount(double amount) { result_.amounts.push_back(amount); }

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
  void ignite_shape(OGRGeometry& shape) {
    const Box cells = intersection(cells_around(shape, grid_), grid_.box());
    constexpr Tiling canvases{4096};
    for_each_cell(canvases.tiles_over(cells), [&](Cell tile) {
      const Raster<std::uint8_t> touched =
          rasterise(std::array{&shape}, grid_, intersection(canvases.cells_of(tile), cells));
      for_each_cell(touched.box(), [&](Cell cell) {
        if (touched[cell] != 0) result_.ignited.push_back({result_.features, cell});
      });
    });
  }

  const Grid& grid_;
  bool with_names_;
  bool reads_starts_;
  FireClock clock_;
  double delay_s_ = 0;          ///< The current feature's delay.
  std::size_t first_cell_ = 0;  ///< The current feature's first index in `result_.ignited`.
  IgnitionFeatures result_;
};

/// These fields may give a feature's start. Each has the unit of a delay in seconds, or 0 for a date.
constexpr std::array<std::pair<const char*, double>, 4> start_names{
    {{"start", 0}, {"start_time", 0}, {"start_min", units::minute}, {"start_h", units::hour}}};

void read_start(const OGRFeature& feature, const InputFile& file, FeatureRasterizer& rasterizer) {
  for (const auto& [name, unit_s] : start_names) {
    const int field = feature.GetFieldIndex(name);
    const std::string text(field >= 0 ? trimmed(feature.GetFieldAsString(field)) : "");
    if (text.empty()) continue;
    std::string fault = unit_s > 0 ? "write a number" : timestamp_advice(text);
    if (const std::optional<double> delay = parse_number(text); delay && unit_s > 0)
      fault = rasterizer.start_after(*delay * unit_s);
    if (const std::optional<Timestamp> time = parse_timestamp(text); time && unit_s == 0)
      fault = rasterizer.start_at(*time);
    if (!fault.empty())
      throw FileError(file, ", feature {}: {} is '{}'; {}", feature.GetFID(), name, text.substr(0, 60),
                      fault);
    return;
  }
}

double read_amount(const OGRFeature& feature, const InputFile& file, const std::string& name) {
  const int field = feature.GetFieldIndex(name.c_str());
  if (field < 0) throw FileError(file, " has no field {}; check `field`", name);
  const std::string_view text = trimmed(feature.GetFieldAsString(field));
  const std::optional<double> amount = parse_number(text);
  if (!amount || *amount < 0)
    throw FileError(file, ", feature {}: {} is '{}'; give an amount of 0 or more", feature.GetFID(), name,
                    text.substr(0, 60));
  return *amount;
}

void read_point_table(const InputFile& file, const Grid& grid, const std::string& amount_field,
                      FeatureRasterizer& rasterizer, Observer& observer) {
  if (!file.layer.empty()) throw FileError(file, " is a table, and has no layers; remove `layer`");
  Table table(file, PointColumns::are_in, PointColumns::description);
  PointColumns columns(table.header(), file, grid, observer);
  const ColumnIndex name = table.header().find({"name", "id"});
  const ColumnIndex amount =
      amount_field.empty() ? ColumnIndex() : table.column(Header({amount_field}).names().front());
  ColumnIndex start_column;
  double start_unit_s = 0;
  for (const auto& [field, unit_s] : start_names) {
    if (start_column || !rasterizer.reads_starts()) break;
    start_column = table.header().find({field});
    start_unit_s = unit_s;
  }
  std::optional<TimeColumns> dates;
  if (start_column && start_unit_s == 0) dates.emplace(table, *start_column);
  for (; table.next_row(); rasterizer.end_feature(name ? table.text(*name) : "")) {
    if (start_column && !table.text(*start_column).empty()) {
      const std::string fault = dates ? rasterizer.start_at(dates->read(table))
                                      : rasterizer.start_after(start_unit_s * table.number(*start_column));
      if (!fault.empty()) table.reject(*start_column, fault);
    }
    if (amount) rasterizer.add_amount(table.number(*amount, 0));
    if (const std::optional<Vec2> point = columns.read(table)) rasterizer.ignite(*point);
  }
}

void read_vector_layer(LayerOnGrid& layer, const InputFile& file, const std::string& amount_field,
                       FeatureRasterizer& rasterizer) {
  while (const OGRFeatureUniquePtr feature = layer.next()) {
    if (rasterizer.reads_starts()) read_start(*feature, file, rasterizer);
    if (OGRGeometry* shape = feature->GetGeometryRef()) rasterizer.ignite(*shape);
    if (!amount_field.empty()) rasterizer.add_amount(read_amount(*feature, file, amount_field));
    rasterizer.end_feature(name_of(*feature));
  }
}

}  // namespace

IgnitionFeatures read_ignition_file(const InputFile& file, const Grid& grid, Observer& observer,
                                    bool with_names, std::optional<FireClock> clock,
                                    const std::string& amount_field) {
  FeatureRasterizer rasterizer(grid, with_names, std::move(clock));
  if (is_point_table(file)) {
    read_point_table(file, grid, amount_field, rasterizer, observer);
  } else {
    for (LayerOnGrid& layer : layers_on_grid(file, grid, observer))
      read_vector_layer(layer, file, amount_field, rasterizer);
  }
  return rasterizer.take();
}

}  // namespace burnscape

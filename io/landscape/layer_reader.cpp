#include "io/landscape/layer_reader.hpp"

#include <limits>
#include <map>

#include "core/math.hpp"

namespace burnscape {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

struct Limits {
  double lowest;
  double highest;
  const char* unit;
};

constexpr PerLayer<Limits> limits{{{{-11000, 9000, " m"},
                                    {0, 89, " degrees"},
                                    {0, 360, " degrees"},
                                    {-2e9, 2e9, ", in whole numbers"},
                                    {0, 100, "%"},
                                    {0, 120, " m"},
                                    {0, 120, " m"},
                                    {0, 2, " kg/m3"}}}};

constexpr double steepest_percent = 5000;

}  // namespace

LayerReader::LayerReader(Layer layer, LayerSettings settings, GDALRasterBand* band)
    : layer_(layer), settings_(std::move(settings)), band_(band) {
  if (band_ == nullptr) return;
  no_data_ = no_data_of(*band_);
  if (settings_.unit.scale == 1) {
    band_scale_ = band_->GetScale();
    band_offset_ = band_->GetOffset();
  }
}

Raster<double> LayerReader::read_stored(Box box) const {
  return band_ != nullptr ? read_box(*band_, box, file()) : Raster<double>(box, settings_.constant);
}

bool LayerReader::is_void(Box box) const {
  return band_ != nullptr && no_data_ &&
         band_->GetDataCoverageStatus(box.west, box.north, box.width(), box.height(),
                                      GDAL_DATA_COVERAGE_STATUS_DATA) == GDAL_DATA_COVERAGE_STATUS_EMPTY;
}

std::size_t LayerReader::strip_bytes() const {
  if (band_ == nullptr) return 0;
  int columns = 0;
  int rows = 0;
  band_->GetBlockSize(&columns, &rows);
  return static_cast<std::size_t>(columns) * std::max(rows, storage_tiling.side) *
         GDALGetDataTypeSizeBytes(band_->GetRasterDataType());
}

bool LayerReader::is_missing(double stored) const {
  if (band_ == nullptr) return false;
  // LCPs declare no nodata value, and flat ground has an aspect of -1.
  const bool may_be_negative = layer_ == Layer::elevation || layer_ == Layer::fuel;
  return std::isnan(stored) || stored == no_data_ || stored == -9999 || (stored < 0 && !may_be_negative);
}

double LayerReader::in_standard_unit(double stored) const {
  const auto azimuth = [](double from_east) { return std::fmod(450 - from_east, 360); };
  switch (settings_.unit.encoding) {
    case Encoding::aspect_grass_classes:
      return stored >= 1 && stored <= 24 ? azimuth(15 * (stored - 1)) : missing;
    case Encoding::aspect_grass_degrees:
      return azimuth(stored);
    case Encoding::cover_classes: {
      constexpr std::array<double, 4> class_cover{10, 30, 60, 75};
      return stored >= 1 && stored <= 4 ? class_cover[static_cast<std::size_t>(stored) - 1] : 0;
    }
    default:
      return (stored * band_scale_ + band_offset_) * settings_.unit.scale;
  }
}

void LayerReader::decode(Raster<double>& values) const {
  const bool percent_slope = settings_.unit.encoding == Encoding::slope_percent;
  const double lowest = limits(layer_).lowest;
  const double highest = percent_slope ? steepest_percent : limits(layer_).highest;
  for_each_cell(values.box(), [&](Cell cell) {
    const double stored = values[cell];
    double value = is_missing(stored) ? missing : in_standard_unit(stored);
    if (value < lowest || value > highest) reject(stored, cell);
    if (layer_ == Layer::fuel && !std::isnan(value) && value != static_cast<int>(value)) reject(stored, cell);
    if (layer_ == Layer::slope && !std::isnan(value))
      value = percent_slope ? value / 100 : math::tan_deg(value);
    values[cell] = value;
  });
}

void LayerReader::reject(double stored, Cell cell) const {
  const Limits& allowed = limits(layer_);
  const std::string range = concat(allowed.lowest, " to ", allowed.highest, allowed.unit);
  if (band_ == nullptr) refuse(file().setting, " is ", stored, "; use ", range);
  refuse_file(file(), " has ", layer_names[static_cast<std::size_t>(layer_)], " ", stored, " at column ",
              cell.column, ", row ", cell.row, ", which is outside ", range,
              "; state the layer's unit, or declare that value as nodata");
}

LayerUnit stacked_unit(Layer layer, GDALRasterBand& band, const InputFile& file) {
  struct Codes {
    const char* item;
    int landfire_code;
    std::map<int, LayerUnit> units;
  };
  const std::map<int, LayerUnit> heights{{1, {1}}, {2, {units::foot}}, {3, {0.1}}, {4, {0.1 * units::foot}}};
  const PerLayer<Codes> codes{{{
      {"ELEVATION_UNIT", 0, {{0, {1}}, {1, {units::foot}}}},
      {"SLOPE_UNIT", 0, {{0, {1}}, {1, {1, Encoding::slope_percent}}}},
      {"ASPECT_UNIT",
       2,
       {{0, {1, Encoding::aspect_grass_classes}}, {1, {1, Encoding::aspect_grass_degrees}}, {2, {1}}}},
      {"FUEL_UNIT", 0, {{0, {1}}}},
      {"CANOPY_COV_UNIT", 1, {{0, {1, Encoding::cover_classes}}, {1, {1}}}},
      {"CANOPY_HT_UNIT", 3, heights},
      {"CBH_UNIT", 3, heights},
      {"CBD_UNIT",
       3,
       {{1, {1}},
        {2, {units::pound_per_cubic_foot}},
        {3, {0.01}},
        {4, {0.001 * units::pound_per_cubic_foot}}}},
  }}};
  const Codes& known = codes(layer);
  const char* stated = band.GetMetadataItem(known.item);
  const auto unit = known.units.find(stated == nullptr ? known.landfire_code
                                                       : static_cast<int>(parse_number(stated).value_or(-1)));
  if (unit == known.units.end()) {
    refuse_file(file, " has the unknown unit code ", known.item, "=", stated,
                "; export it again, or give that layer separately");
  }
  return unit->second;
}

}  // namespace burnscape

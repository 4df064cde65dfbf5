#include "io/landscape/layer_reader.hpp"

#include <limits>

#include "base/math.hpp"
#include "io/landscape/band_names.hpp"
#include "io/landscape/layer_units.hpp"

namespace burnscape {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
/// This replaces an impossible elevation before resampling, so that no mean with neighbours can hide it.
constexpr double impossible = 1e200;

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

/// Returns a layer's resampling method. Angles cannot be averaged across north, and a canopy averaged with a
/// clearing would be a low one that torches. So slope, aspect and canopy all take the same nearest pixel.
const char* resampling_of(Layer layer, bool coarsens) {
  if (layer == Layer::elevation) return coarsens ? "average" : "bilinear";
  return layer == Layer::fuel && coarsens ? "mode" : "near";
}

}  // namespace

LayerReader::LayerReader(Layer layer, const LayerSettings& constant)
    : layer_(layer),
      file_(constant.file),
      constant_(constant.constant),
      unit_{constant.unit.value_or(LayerUnit{}), UnitSource::case_file} {}

LayerReader::LayerReader(Layer layer, InputBand band, BandUnit unit)
    : layer_(layer), file_(band.file()), band_(std::move(band)), unit_(unit) {}

LayerReader::LayerReader(Layer layer, InputBand band, BandUnit unit, const RasterFrame& frame,
                         const Grid& grid)
    : LayerReader(layer, std::move(band), unit) {
  if (frame.coincides_with(grid)) return;
  resampling_ = resampling_of(layer, grid.cell_m > 1.5 * frame.pixel_size_in(crs_of(grid)));
  aligned_ = std::make_unique<AlignedBand>([this](Box pixels) { return read_pixels(pixels); }, frame, grid,
                                           resampling_, file_);
}

std::string LayerReader::description() const {
  const std::string unit = describe_unit(layer_, unit_.unit);
  if (!band_)
    return fmt::format("{}: {:.10g}{} everywhere", name_of(layer_), constant_,
                       unit.empty() ? "" : " " + unit);
  std::string text = fmt::format("{}: {}", name_of(layer_), band_->label());
  if (unit_.scale != 1) text += fmt::format(", times {:.10g}", unit_.scale);
  if (unit_.offset != 0) text += fmt::format(", plus {:.10g}", unit_.offset);
  return unit.empty() ? text : text + ", in " + unit;
}

Raster<double> LayerReader::read_pixels(Box pixels) const {
  if (!band_) return Raster<double>(pixels, constant_);
  Raster<double> values = band_->read(pixels);
  const bool is_averaged = layer_ == Layer::elevation && resampling_ != nullptr;
  for (double& stored : values.values()) {
    if (is_void_mark(stored) && (layer_ == Layer::fuel || !is_possible(in_standard_unit(stored))))
      stored = missing;
  }
  if (!is_averaged) return values;
  for (double& stored : values.values()) {
    if (!is_possible(in_standard_unit(stored))) stored = impossible;
  }
  return values;
}

Raster<double> LayerReader::read_stored(Box box) const {
  return aligned_ ? aligned_->read(box) : read_pixels(box);
}

std::size_t LayerReader::strip_bytes() const {
  if (!band_) return 0;
  int columns = 0;
  int rows = 0;
  band_->gdal().GetBlockSize(&columns, &rows);
  return static_cast<std::size_t>(columns) * std::max(rows, storage_tiling.side) *
         GDALGetDataTypeSizeBytes(band_->gdal().GetRasterDataType());
}

double LayerReader::in_standard_unit(double stored) const {
  const double value = stored * unit_.scale + unit_.offset;
  // LCPs declare no nodata value, and flat ground has an aspect of -1.
  if (band_ && value < 0 && layer_ != Layer::elevation && layer_ != Layer::fuel) return missing;
  const auto azimuth = [](double from_east) { return std::fmod(450 - from_east, 360); };
  const Encoding encoding = unit_.unit.encoding;
  if (encoding == Encoding::aspect_grass_degrees) return azimuth(value);
  if (encoding == Encoding::aspect_grass_classes)
    return value >= 1 && value <= 24 ? azimuth(15 * (value - 1)) : missing;
  if (encoding != Encoding::cover_classes) return value * unit_.unit.scale;
  constexpr std::array<double, 4> class_cover{10, 30, 60, 75};
  return value >= 1 && value <= 4 ? class_cover[static_cast<std::size_t>(value) - 1] : 0;
}

/// Returns whether a value is within the layer's limits, or is a void.
bool LayerReader::is_possible(double value) const {
  // A scale that is stored as a float can put a value a hair beyond its limit.
  const double highest =
      1.000001 * (unit_.unit.encoding == Encoding::slope_percent ? steepest_percent : limits(layer_).highest);
  return std::isnan(value) || (value >= limits(layer_).lowest && value <= highest &&
                               (layer_ != Layer::fuel || value == static_cast<int>(value)));
}

bool LayerReader::scale_if_all_possible(std::span<double> values) const {
  const double scale = unit_.scale;
  const double offset = unit_.offset;
  const double to_standard = unit_.unit.scale;
  const Limits allowed = limits(layer_);
  const auto standard = [&](double stored) { return (stored * scale + offset) * to_standard; };
  double others = 0;
#pragma omp simd reduction(+ : others)
  for (const double* stored = values.data(); stored != values.data() + values.size(); ++stored) {
    const double value = standard(*stored);
    others += (value < allowed.lowest ? 1.0 : 0.0) + (value > allowed.highest ? 1.0 : 0.0);
  }
  if (others == 0) std::ranges::transform(values, values.begin(), standard);
  return others == 0;
}

void LayerReader::decode(Raster<double>& values) const {
  const bool is_only_scaled =
      unit_.unit.encoding == Encoding::plain && layer_ != Layer::slope && layer_ != Layer::fuel;
  if (is_only_scaled && scale_if_all_possible(values.values())) return;
  const bool percent_slope = unit_.unit.encoding == Encoding::slope_percent;
  const auto decoded = [&](double& stored) {
    const double value = in_standard_unit(stored);
    if (!is_possible(value)) reject(stored, values.box().cell_at(&stored - values.values().data()));
    if (layer_ != Layer::slope || std::isnan(value)) return value;
    return percent_slope ? value / 100 : math::tan_deg(value);
  };
  // Nearly all layers store small whole numbers, so each of those is decoded only once.
  constexpr int tabled = 4096;
  constexpr double unknown = -std::numeric_limits<double>::infinity();
  std::vector<double> known(std::min<std::int64_t>(tabled, values.box().area()), unknown);
  const auto size = static_cast<double>(known.size());
  for (double& stored : values.values()) {
    const int index = stored >= 0 && stored < size ? static_cast<int>(stored) : 0;
    if (index != stored) {
      stored = decoded(stored);
    } else {
      if (known[index] == unknown) known[index] = decoded(stored);
      stored = known[index];
    }
  }
}

void LayerReader::reject(double stored, Cell cell) const {
  const Limits& allowed = limits(layer_);
  const std::string range =
      fmt::format("{:.10g} to {:.10g}{}", allowed.lowest, allowed.highest, allowed.unit);
  if (!band_) throw InputError(fmt::format("{} is {:.10g}; use {}", file_.setting, stored, range));
  throw FileError(file_,
                  " has {} at column {}, row {}, which is outside {}; state the layer's unit, or declare "
                  "that value as nodata",
                  std::fabs(stored) > 1e100 ? fmt::format("an {}", name_of(layer_))
                                            : fmt::format("{} {:.10g}", name_of(layer_), stored),
                  cell.column, cell.row, range);
}

}  // namespace burnscape

#include "io/landscape/input_band.hpp"

#include <filesystem>
#include <limits>

#include <fmt/ranges.h>

namespace burnscape {
namespace {

/// Any magnitude from here up is a void: files often use a float's extreme, and declare it rounded.
constexpr double smallest_extreme = 1e30;

/// Returns a raster's alpha band, or null. GDAL applies one only to pictures of bytes, but gdalwarp adds one
/// to any raster. GDAL also labels any four bands of bytes as RGBA, so a red first band rules it out.
GDALRasterBand* alpha_band_of(GDALDataset& dataset) {
  const int bands = dataset.GetRasterCount();
  GDALRasterBand* last = bands > 1 && dataset.GetRasterBand(1)->GetColorInterpretation() != GCI_RedBand
                             ? dataset.GetRasterBand(bands)
                             : nullptr;
  return last != nullptr && last->GetColorInterpretation() == GCI_AlphaBand ? last : nullptr;
}

std::string first_item(GDALRasterBand& band, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (const char* value = band.GetMetadataItem(key)) return std::string(trimmed(value));
  }
  return "";
}

}  // namespace

InputBand::InputBand(InputFile file, DatasetPart part, int number)
    : file_(std::move(file)),
      part_(std::move(part)),
      band_(dataset().GetRasterBand(number)),
      name_(trimmed(band_->GetDescription())),
      mask_(alpha_band_of(dataset())) {
  if (const std::string own = first_item(*band_, {"NETCDF_VARNAME", "BandName"}); !own.empty()) name_ = own;
  if (dataset().GetRasterCount() == 1 && !part_.name.empty()) name_ = part_.name;
  if (mask_ == nullptr && (band_->GetMaskFlags() & (GMF_ALL_VALID | GMF_NODATA | GMF_ALPHA)) == 0)
    mask_ = band_->GetMaskBand();
  // Before 3.7, GDAL has no type for signed bytes, and reads them as unsigned.
  const char* pixel_type = band_->GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
  is_signed_byte_ = pixel_type != nullptr && std::string_view(pixel_type) == "SIGNEDBYTE";
  int is_declared = 0;
  const double no_data = band_->GetNoDataValue(&is_declared);
  if (is_declared == 0) return;
  // The nodata value is rounded as the pixels are, so that it compares equal to them.
  no_data_ = is_signed_byte_
                 ? static_cast<std::int8_t>(std::lround(no_data))
                 : GDALAdjustValueToDataType(band_->GetRasterDataType(), no_data, nullptr, nullptr);
}

std::string InputBand::label() const {
  if (dataset().GetRasterCount() == 1)
    return part_.name.empty() ? file_.path : file_.path + ", " + part_.name;
  return fmt::format("{}, band {}{}", file_.path, band_->GetBand(), name_.empty() ? "" : " (" + name_ + ")");
}

bool InputBand::is_called(const std::string& name) const {
  const std::string member = std::filesystem::path(dataset().GetDescription()).filename();
  return std::ranges::any_of(std::array{name_, part_.name, part_.name.empty() ? "" : member},
                             [&](const std::string& own) { return lower_case(own) == lower_case(name); });
}

std::string InputBand::unit() const {
  const std::string own(trimmed(band_->GetUnitType()));
  return own.empty() ? first_item(*band_, {"UnitOfMeasure", "units", "unit"}) : own;
}

Raster<double> InputBand::read(Box box) const {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  Raster<double> values = read_box(*band_, box, file_);
  const double declared = no_data_.value_or(none);
  if (is_signed_byte_) {
    for (double& value : values.values()) value -= value > 127 ? 256 : 0;
  }
  for (double& value : values.values()) {
    const double size = std::fabs(value);
    const double if_not_marked = size >= smallest_extreme && size < INFINITY ? none : value;
    value = value == declared || value == -9999 ? none : if_not_marked;
  }
  if (mask_ == nullptr) return values;
  const Raster<double> mask = read_box(*mask_, box, file_);
  for_each_cell(box, [&](Cell cell) {
    if (mask[cell] == 0) values[cell] = none;
  });
  return values;
}

Raster<double> InputBand::unpacked(Raster<double> values) const {
  const double scale = band_->GetScale();
  const double offset = band_->GetOffset();
  for (double& value : values.values()) value = value * scale + offset;
  return values;
}

bool InputBand::is_void(Box box) const {
  return no_data_ &&
         band_->GetDataCoverageStatus(box.west, box.north, box.width(), box.height(),
                                      GDAL_DATA_COVERAGE_STATUS_DATA) == GDAL_DATA_COVERAGE_STATUS_EMPTY;
}

std::optional<double> stated_latitude_deg(const InputBand& band) {
  const char* stated = band.dataset().GetMetadataItem("LATITUDE");
  // The header has 0 where its maker gave no latitude.
  const double latitude_deg = stated != nullptr ? parse_number(stated).value_or(0) : 0;
  return latitude_deg != 0 && std::fabs(latitude_deg) <= 90 ? std::optional(latitude_deg) : std::nullopt;
}

std::vector<InputBand> all_bands_of(const InputFile& file) {
  std::vector<InputBand> bands;
  for (const DatasetPart& part : open_parts(file, GDAL_OF_RASTER)) {
    const int count = part.dataset->GetRasterCount() - (alpha_band_of(*part.dataset) != nullptr ? 1 : 0);
    for (int number = 1; number <= count; ++number) bands.emplace_back(file, part, number);
  }
  if (bands.empty()) throw FileError(file, " has no raster band; export it as a GeoTIFF");
  return bands;
}

std::vector<InputBand> chosen_bands_of(const InputFile& file) {
  std::vector<InputBand> bands = all_bands_of(file);
  if (file.layer.empty()) return bands;
  std::vector<InputBand> chosen;
  std::ranges::copy_if(bands, std::back_inserter(chosen),
                       [&](const InputBand& band) { return band.is_called(file.layer); });
  if (!chosen.empty()) return chosen;
  for (std::size_t index = 0; index < bands.size(); ++index) {
    if (file.layer == std::to_string(index + 1)) return {bands[index]};
  }
  throw FileError(file, " has no layer {}; use one of {}", file.layer, list_of(bands));
}

std::string list_of(std::span<const InputBand> bands) {
  constexpr std::size_t max_listed = 20;
  std::vector<std::string> names;
  for (const InputBand& band : bands.first(std::min(bands.size(), max_listed)))
    names.push_back(
        fmt::format("{}{}", names.size() + 1, band.name().empty() ? "" : " (" + band.name() + ")"));
  return fmt::format("{}{}", fmt::join(names, ", "), bands.size() > max_listed ? " and more" : "");
}

}  // namespace burnscape

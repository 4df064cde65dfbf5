#pragma once

#include "io/landscape/dataset_parts.hpp"

namespace burnscape {

/// One band of a user's raster, with all that its file says of it. GDAL lets one thread at a time read it.
class InputBand {
 public:
  InputBand(InputFile file, Part part, int number);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] GDALDataset& dataset() const { return *part_.dataset; }
  [[nodiscard]] GDALRasterBand& gdal() const { return *band_; }
  /// The name of the variable or archive member, or else the band's description. It may be empty.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Whether a name, in any letter case, is this band's or that of the archive member which holds it.
  [[nodiscard]] bool is_called(const std::string& name) const;
  /// Says which band this is, for messages: "land.tif, band 3 (US_ASP2020)".
  [[nodiscard]] std::string label() const;
  /// The unit as the file spells it. It may be empty.
  [[nodiscard]] std::string unit() const;

  /// Returns the stored numbers, without scale and offset, and NaN in every void. A void is the nodata value,
  /// -9999, a float's extreme, or a pixel that the mask or an alpha band hides.
  [[nodiscard]] Raster<double> read(Box box) const;
  /// Applies the band's own scale and offset to stored numbers.
  [[nodiscard]] Raster<double> unpacked(Raster<double> values) const;
  /// Whether the file is known to store nothing over a box, as a mosaic does between its pieces.
  [[nodiscard]] bool is_void(Box box) const;

 private:
  InputFile file_;
  Part part_;
  GDALRasterBand* band_;
  std::string name_;
  std::optional<double> no_data_;
  GDALRasterBand* mask_ = nullptr;
  bool is_signed_byte_ = false;
};

/// Returns all the bands of all the parts of a raster file, apart from alpha bands.
std::vector<InputBand> all_bands_of(const InputFile& file);

/// Returns the bands that `file.layer` picks, by name or by number; or, without it, all of them. Several come
/// back for a variable that has times.
std::vector<InputBand> chosen_bands_of(const InputFile& file);

/// Lists bands by number and name, for messages.
std::string list_of(std::span<const InputBand> bands);

}  // namespace burnscape

#pragma once

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// An InputBand is one band of a user's raster, with its metadata. Only one thread at a time may read it.
class InputBand {
 public:
  InputBand(InputFile file, DatasetPart part, int number);

  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] GDALDataset& dataset() const { return *part_.dataset; }
  [[nodiscard]] GDALRasterBand& gdal() const { return *band_; }
  /// Returns the name of the netCDF variable or the archive member, or else the band's description, or "".
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Returns whether `name`, in any letter case, names this band or the archive member that holds it.
  [[nodiscard]] bool is_called(const std::string& name) const;
  /// Identifies the band in messages: "land.tif, band 3 (US_ASP2020)".
  [[nodiscard]] std::string label() const;
  /// Returns the unit as the file spells it, or "".
  [[nodiscard]] std::string unit() const;

  /// Returns the stored numbers, without scale and offset, and NaN in every void. A void is the nodata value,
  /// -9999, a float's extreme, or a pixel that the mask or an alpha band hides.
  [[nodiscard]] Raster<double> read(Box box) const;
  /// Applies the band's own scale and offset to stored numbers.
  [[nodiscard]] Raster<double> unpacked(Raster<double> values) const;
  /// Returns whether the file is known to store nothing over a box, as a mosaic does between its pieces.
  [[nodiscard]] bool is_void(Box box) const;

 private:
  InputFile file_;
  DatasetPart part_;
  GDALRasterBand* band_;
  std::string name_;
  std::optional<double> no_data_;
  GDALRasterBand* mask_ = nullptr;
  bool is_signed_byte_ = false;
};

/// Returns whether a number is an end of a 16-bit range, with which SRTM and LANDFIRE mark undeclared voids.
inline bool is_void_mark(double stored) {
  return std::fabs(stored) >= 32767 && (std::fabs(stored) == 32767 || stored == -32768 || stored == 65535);
}

/// Returns the latitude in the header of a band's file, which an LCP has.
std::optional<double> stated_latitude_deg(const InputBand& band);

/// Returns all the bands of all the parts of a raster file, apart from alpha bands.
std::vector<InputBand> all_bands_of(const InputFile& file);

/// Returns the bands that `file.layer` picks by name or number, or all bands if it is empty. A name picks
/// several if it is that of a variable with a time axis.
std::vector<InputBand> chosen_bands_of(const InputFile& file);

/// Lists bands by number and name, for messages.
std::string list_of(std::span<const InputBand> bands);

}  // namespace burnscape

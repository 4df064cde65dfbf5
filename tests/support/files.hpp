#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/grid.hpp"
#include "base/raster.hpp"
#include "tests/support/overlap.hpp"

namespace burnscape::test {

using Path = std::filesystem::path;
/// A Band gives the value of one raster band in each cell.
using Band = std::function<double(Cell)>;

/// Returns a grid of 30 m cells in UTM zone 32N. By default its west edge is the zone's central meridian.
Grid utm_grid(int columns, int rows, double easting = 500000);

/// A Scratch is a temporary folder, which its destructor removes. File names are relative to the folder.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] Path operator/(const std::string& name) const { return folder_ / name; }

  void write(const std::string& name, const std::string& text) const;
  /// Writes a Float32 GeoTIFF whose nodata value is -9999.
  void write_raster(const std::string& name, const Grid& grid, const std::vector<Band>& bands) const;
  /// Converts a raster as `gdal_translate` would with these arguments.
  void translate(const std::string& from, const std::string& to,
                 const std::vector<std::string>& arguments) const;
  /// Writes a zip archive that holds copies of `members` in a subfolder, as downloads often do.
  void zip(const std::string& name, const std::vector<std::string>& members) const;

 private:
  Path folder_;
};

/// A SmallDisk is a tmpfs mounted on a folder, for tests of a full disk. The mount is in a private namespace,
/// so only this process and its children see it.
class SmallDisk {
 public:
  static constexpr const char* why_absent = "mounting a small file system needs root";

  SmallDisk(Path folder, int megabytes);
  ~SmallDisk();
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;

  [[nodiscard]] bool is_mounted() const { return is_mounted_; }
  /// Fills the disk until only `bytes_left` are free. `free` undoes this.
  void fill(std::uintmax_t bytes_left = 0) const;
  void free() const { std::filesystem::remove(folder_ / "filler"); }

 private:
  Path folder_;
  bool is_mounted_;
};

inline Band constant(double value) {
  return [value](Cell) { return value; };
}

std::string read_file(const Path& path);
Raster<double> read_raster(const Path& path, int band = 1);
int count_bands(const Path& path);
Grid read_grid(const Path& path);

/// Reads rasters of wind speed and of the direction that it blows from, as (east, north) velocities.
Raster<Vec2> read_wind(const Path& speed, const Path& from);
/// Returns the root-mean-square vector error, divided by the mean expected speed.
double relative_rms(const Raster<Vec2>& found, const Raster<Vec2>& expected);

/// Returns the columns of a CSV of numbers, keyed by their headers.
std::map<std::string, std::vector<double>> parse_csv(const std::string& text);

/// Returns the message of the bad-input error that `work` throws, or "(accepted)" if it throws nothing.
std::string refusal_of(const std::function<void()>& work);

/// Returns the folder of real data and cases that BURNSCAPE_SHARED names, or an empty path if there is none.
Path shared_folder();

/// This fixture skips its tests when the folder of real data is absent.
class SharedDataTest : public virtual ::testing::Test {
 protected:
  void SetUp() override {
    if (shared_folder().empty()) GTEST_SKIP() << "BURNSCAPE_SHARED does not name the folder of real data";
  }
};

}  // namespace burnscape::test

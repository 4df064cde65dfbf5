#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/grid.hpp"
#include "base/raster.hpp"

namespace burnscape::test {

using Path = std::filesystem::path;
using Band = std::function<double(Cell)>;

/// A grid in UTM zone 32, on the central meridian unless moved east.
Grid utm_grid(int columns, int rows, double easting = 500000);

/// A folder that is removed with the test.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] Path operator/(const std::string& name) const { return folder_ / name; }

  void write(const std::string& name, const std::string& text) const;
  /// Float32, with nodata -9999.
  void write_raster(const std::string& name, const Grid& grid, const std::vector<Band>& bands) const;
  /// Converts a raster here with GDAL, as `gdal_translate` would with these arguments.
  void translate(const std::string& from, const std::string& to,
                 const std::vector<std::string>& arguments) const;
  /// Writes a zip archive of some files that are here, in a folder of the archive's own.
  void zip(const std::string& name, const std::vector<std::string>& members) const;

 private:
  Path folder_;
};

/// A small file system on a folder, which only this process and its children see. It can be filled.
class SmallDisk {
 public:
  static constexpr const char* why_absent = "mounting a small file system needs root";

  SmallDisk(Path folder, int megabytes);
  ~SmallDisk();
  SmallDisk(const SmallDisk&) = delete;
  SmallDisk& operator=(const SmallDisk&) = delete;

  [[nodiscard]] bool is_mounted() const { return is_mounted_; }
  /// Takes all its space but so many bytes.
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

Raster<Vec2> read_wind(const Path& speed, const Path& from);
/// The root-mean-square vector error over the mean speed.
double relative_rms(const Raster<Vec2>& found, const Raster<Vec2>& expected);

/// Of the cells that two maps of arrival times burn: those in both, over those in either.
double overlap(const Raster<double>& a, const Raster<double>& b);

/// The columns of a CSV of numbers, by name.
std::map<std::string, std::vector<double>> parse_csv(const std::string& text);

/// The message of the bad-input error that `work` throws.
std::string refusal_of(const std::function<void()>& work);

/// The folder of real data and cases that BURNSCAPE_SHARED names; empty without it.
Path shared_folder();

class SharedDataTest : public virtual ::testing::Test {
 protected:
  void SetUp() override {
    if (shared_folder().empty()) GTEST_SKIP() << "BURNSCAPE_SHARED does not name the folder of real data";
  }
};

}  // namespace burnscape::test

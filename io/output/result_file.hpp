#pragma once

#include <filesystem>

#include "comm/mpi_world.hpp"
#include "core/grid.hpp"
#include "core/raster.hpp"
#include "io/output/hdf5_handle.hpp"

namespace burnscape {

inline constexpr int result_format_version = 1;

/// A box of the map. Cells without data hold `no_data_count` and `no_data_value`.
struct ResultTile {
  Raster<std::uint32_t> counts;
  Raster<float> probability;
};

/// Writes result.h5, which is also a netCDF-4 file with CF georeferencing. Every call is collective.
class ResultWriter {
 public:
  ResultWriter(const MpiWorld& world, const std::filesystem::path& path, const Grid& grid, std::int64_t fires,
               const std::string& resolved_case);

  /// Each rank gives a tile of its own, or an empty one.
  void write(const ResultTile& tile);
  void close();

 private:
  Hdf5Handle make_axis(const char* name, const std::vector<double>& centres, bool writes);
  Hdf5Handle make_field(const char* name, hid_t type, const void* no_data, const Grid& grid);

  Hdf5Handle file_;
  Hdf5Handle transfer_;
  Hdf5Handle counts_;
  Hdf5Handle probability_;
};

/// Reads one field of result.h5 on one rank. Value is float or uint32_t.
template <class Value>
class ResultField {
 public:
  ResultField(const std::filesystem::path& path, const std::string& name);

  [[nodiscard]] Raster<Value> read(Box box) const;

 private:
  Hdf5Handle file_;
  Hdf5Handle field_;
};

}  // namespace burnscape

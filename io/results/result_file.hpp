#pragma once

#include <filesystem>

#include "base/grid.hpp"
#include "base/raster.hpp"
#include "comm/communicator.hpp"
#include "io/results/hdf5_handle.hpp"
#include "io/results/map_fields.hpp"

namespace burnscape {

/// The attributes and the list of fields of result.h5.
struct ResultHeading {
  std::int64_t fires = 0;
  std::uint64_t total_weight = 0;
  std::string resolved_case;
  Estimator estimator;
  std::vector<MapField> fields;
};

inline constexpr const char* count_meaning = "fires that burned the cell";
/// Returns a field's unit as the CF conventions spell it.
inline std::string stored_unit_of(const MapField& field) {
  return field.unit == "m" || field.unit == "kW/m" ? field.unit : "1";
}

/// Writes result.h5, which is also a netCDF-4 file with CF georeferencing. Every call is collective.
class ResultWriter {
 public:
  ResultWriter(const Communicator& world, const std::filesystem::path& path, const Grid& grid,
               ResultHeading heading, int threads);

  /// Writes one tile from each rank; a rank with none passes an empty one. Unmapped cells become nodata.
  void write(const TileSums& sums, const Raster<std::uint8_t>& mapped);
  void close();

 private:
  /// A Piece is one tile of one dataset. A lone rank compresses it, as that is faster than HDF5's own filters
  /// and can use threads. With several ranks only HDF5 may do that, so the bytes are the values.
  struct Piece {
    hid_t (*type)();
    Bytes bytes;
  };

  Hdf5Handle make_axis(const char* name, const std::vector<double>& centres, bool writes);
  template <class Value>
  void add_field(const std::string& name, const std::string& meaning, const std::string& unit,
                 const Grid& grid);
  template <class Value>
  [[nodiscard]] Piece piece_of(Raster<Value> values, const Raster<std::uint8_t>& mapped) const;
  [[nodiscard]] std::vector<Piece> pieces_of(const TileSums& sums, const Raster<std::uint8_t>& mapped) const;

  ResultHeading heading_;
  Box chunk_;  ///< The first chunk of each dataset.
  bool is_alone_;
  int threads_;
  std::vector<Piece> blank_;  ///< The pieces of every whole tile that has data and no fire.
  Hdf5Handle file_;
  Hdf5Handle transfer_;
  std::vector<Hdf5Handle> datasets_;  ///< In order: the heading's fields, the counts, and any weights.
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

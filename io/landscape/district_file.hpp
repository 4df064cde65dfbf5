#pragma once

#include "base/hash.hpp"
#include "io/landscape/vector_access.hpp"
#include "model/exposure.hpp"

namespace burnscape {

/// DistrictFile holds the polygons of `output.areas`, numbered from 0 in the order of the file.
class DistrictFile {
 public:
  /// Refuses a file with a feature that is no polygon, or with none on the grid.
  DistrictFile(const InputFile& file, Grid grid, Observer& observer);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Returns a digest of the names and the shapes.
  [[nodiscard]] std::uint64_t fingerprint() const { return digest_.value(); }
  /// Returns the districts that hold the centre of each cell of a box. Any thread may call it.
  [[nodiscard]] DistrictCells over(Box box) const;

 private:
  struct Shape {
    int district = 0;
    Box cells;
    std::unique_ptr<OGRGeometry> polygon;
  };

  Grid grid_;
  std::vector<std::string> names_;
  std::vector<Shape> shapes_;
  std::size_t bytes_ = 0;
  Digest digest_;
};

}  // namespace burnscape

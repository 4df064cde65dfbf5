#pragma once

#include "comm/communicator.hpp"
#include "io/results/polygon_file.hpp"
#include "tally/records.hpp"

namespace burnscape {

/// A PerimeterFile writes perimeters.gpkg, some fires at a time. Each rank outlines its own fires, and the
/// root appends them. All calls but `outline` are collective.
class PerimeterFile {
 public:
  /// A Fire holds a feature's fields, which are those of its row in fires.csv.
  struct Fire {
    std::int64_t number = 0;
    std::int64_t id = 0;
    std::int64_t season = 0;
    std::int64_t cells = 0;
    std::size_t shape_bytes = 0;
  };

  PerimeterFile(Communicator& comm, const std::filesystem::path& path, const Grid& grid, bool has_seasons);

  /// A fire with no footprint is left out.
  void outline(Fire fire, std::span<const FootprintRecord> footprint);
  /// Appends the ranks' outlines, in rank order.
  void flush();
  void close();

 private:
  void append(std::span<const std::byte> outlines);

  Communicator& comm_;
  const Grid& grid_;
  bool has_seasons_;
  std::unique_ptr<PolygonFile> file_;
  Bytes outlines_;  ///< Each is a Fire, and then its shape as WKB.
};

}  // namespace burnscape

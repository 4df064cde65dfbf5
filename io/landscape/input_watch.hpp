#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "base/input_file.hpp"

namespace burnscape {

/// Notices when a file changes that is read tile by tile, for as long as a run lasts. Without it the map
/// could be made partly of the old file and partly of the new.
class InputWatch {
 public:
  /// Notes the present state of a dataset's files, with those that a mosaic names. Call it before they are
  /// read. A dataset that cannot be opened is left for its reader to refuse.
  void add(const InputFile& file, unsigned kind);

  /// Gives up, naming the file, if any has been written, replaced or removed since.
  void require_unchanged() const;

 private:
  using Stamp = std::array<std::int64_t, 3>;

  static Stamp stamp_of(const std::string& path);

  std::map<std::string, Stamp> stamps_;  ///< By path.
};

}  // namespace burnscape

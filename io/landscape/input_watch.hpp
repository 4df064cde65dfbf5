#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "base/input_file.hpp"

namespace burnscape {

/// An InputWatch notices if an input changes during a run. Inputs are read tile by tile throughout, so a map
/// could otherwise come partly from the old file and partly from the new.
class InputWatch {
 public:
  /// Records the state of a dataset's files, including those that a mosaic names. Call it before they are
  /// read. A dataset that cannot be opened is left for its reader to report.
  void add(const InputFile& file, unsigned kind);
  void add(const InputWatch& other) { stamps_.insert(other.stamps_.begin(), other.stamps_.end()); }
  /// Records the state of one file, without opening it.
  void add(const std::string& path) { stamps_.try_emplace(path, stamp_of(path)); }

  [[nodiscard]] bool has_changed() const;

  /// Throws a RunError that names the file, if any has been written, replaced or removed since `add`.
  void require_unchanged() const;

 private:
  using Stamp = std::array<std::int64_t, 3>;

  static Stamp stamp_of(const std::string& path);

  std::map<std::string, Stamp> stamps_;  ///< By path.
};

}  // namespace burnscape

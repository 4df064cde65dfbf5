#pragma once

#include <filesystem>
#include <fstream>

#include "core/fires.hpp"
#include "core/grid.hpp"

namespace burnscape {

/// Writes fires.csv, a batch of fires at a time.
class FireList {
 public:
  FireList(std::filesystem::path path, const Grid& grid, double duration_s);

  void add(std::span<const FireRecord> fires);
  void close();

 private:
  std::filesystem::path path_;
  const Grid& grid_;
  std::string duration_min_;
  std::ofstream file_;
  std::int64_t written_ = 0;
};

}  // namespace burnscape

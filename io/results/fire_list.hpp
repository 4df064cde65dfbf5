#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "model/scenarios.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// Selects the optional columns of fires.csv, and the optional files embers.csv and asset_hits.csv.
struct ListContents {
  bool weights = false;
  std::function<std::int64_t(std::int64_t id)> season_of;  ///< Empty if the case has no seasons.
  bool spot_fires = false;
  bool embers = false;
  bool assets = false;
  std::function<Perturbation(std::int64_t id)> draws_of;  ///< Empty unless each fire draws its weather.
};

/// Writes fires.csv and the files that refer to its rows, some fires at a time.
class FireLists {
 public:
  FireLists(const std::filesystem::path& folder, const Grid& grid, const ScenarioTable& scenarios,
            ListContents contents);

  /// Appends a row for each fire. The hits and embers of `records` must be sorted by ignition.
  void add(const Records& records);
  void close();

 private:
  struct List {
    std::filesystem::path path;  ///< Empty if the file is not wanted.
    std::ofstream file;
  };

  void write_row(const FireRecord& fire, std::ptrdiff_t assets_hit);

  const Grid& grid_;
  const ScenarioTable& scenarios_;
  ListContents contents_;
  List fires_;
  List hits_;
  List embers_;
  std::int64_t written_ = 0;
};

/// One row of assets.csv.
struct Asset {
  std::string name;
  std::optional<Cell> place;  ///< Empty if the asset lies off the grid.
  std::int64_t fires = 0;     ///< The number of fires that reached it.
  std::uint64_t weight = 0;   ///< The summed weight of those fires.
};

void write_asset_list(const std::filesystem::path& path, std::span<const Asset> assets, const Grid& grid,
                      const Estimator& estimator);

/// Returns the id and burned cells of the row numbered `fire` in a fires.csv. Throws if there is none.
FireRecord find_listed_fire(const std::filesystem::path& path, std::int64_t fire);

}  // namespace burnscape

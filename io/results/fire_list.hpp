#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "comm/communicator.hpp"
#include "io/results/perimeter_file.hpp"
#include "io/tables/text_output.hpp"
#include "model/scenarios.hpp"
#include "tally/estimator.hpp"
#include "tally/fire_statistics.hpp"

namespace burnscape {

/// Selects a run's lists, and the optional columns of fires.csv.
struct ListContents {
  bool fires = true;
  bool weights = false;
  std::function<std::int64_t(std::int64_t id)> season_of;  ///< Empty if the case has no seasons.
  bool spot_fires = false;
  bool embers = false;
  bool assets = false;
  std::function<Perturbation(std::int64_t id)> draws_of;  ///< Empty unless each fire draws its weather.
  bool courses = false;
  bool zones = false;
  bool seasons = false;
  bool values = false;
  bool perimeters = false;
  std::optional<std::vector<std::string>>
      fire_seasons;  ///< Set if fires draw their days from Burn-P3's tables.
};

/// Writes fires.csv, the files that refer to its rows, and seasons.csv, some fires at a time. Every call is
/// collective: each rank prints the rows of its own fires, and the root appends them.
class FireLists {
 public:
  FireLists(Communicator& comm, const std::filesystem::path& folder, const Grid& grid,
            const ScenarioTable& scenarios, ListContents contents);

  /// Appends each rank's rows, in rank order. The records must be sorted.
  void add(const Records& records, std::span<const SeasonTotal> seasons);
  /// Returns the lists if there is no folder to write them to.
  TextFiles close();

 private:
  struct List {
    std::filesystem::path path;  ///< Empty if the file is not wanted.
    std::ofstream file;
    std::string rows;  ///< This rank's rows that are still to be appended.
  };

  void add_row(std::int64_t number, const FireRecord& fire, const Records& records);

  Communicator& comm_;
  const Grid& grid_;
  const ScenarioTable& scenarios_;
  ListContents contents_;
  List fires_;
  List hits_;
  List embers_;
  List seasons_;
  std::optional<PerimeterFile> perimeters_;
  std::int64_t written_ = 0;
  bool has_files_;
  TextFiles kept_;
};

/// One row of assets.csv.
struct Asset {
  std::string name;
  std::optional<Cell> place;  ///< Empty if the asset lies off the grid.
  std::int64_t fires = 0;     ///< The number of fires that reached it.
  std::uint64_t weight =
      0;  ///< The summed weight of those fires or, under `history`, the number of their seasons.
};

/// Returns the text of assets.csv.
std::string asset_list(std::span<const Asset> assets, const Grid& grid, const Estimator& estimator);

/// Returns the id and burned cells of the row numbered `fire` in a fires.csv. Throws if there is none.
FireRecord find_listed_fire(const std::filesystem::path& path, std::int64_t fire);

}  // namespace burnscape

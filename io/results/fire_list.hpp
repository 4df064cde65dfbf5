#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "model/scenarios.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// What the lists of a run hold beside the fires' sizes.
struct ListContents {
  bool weights = false;
  std::function<std::int64_t(std::int64_t id)> season_of;  ///< May be empty.
  bool spot_fires = false;
  bool embers = false;
  bool assets = false;
};

/// Writes fires.csv and the lists that refer to its rows, a batch of fires at a time.
class FireLists {
 public:
  FireLists(const std::filesystem::path& folder, const Grid& grid, const ScenarioTable& scenarios,
            ListContents contents);

  void add(const Records& records);
  void close();

 private:
  struct List {
    std::filesystem::path path;
    std::ofstream file;

    void open(const std::filesystem::path& at, std::string_view header);
  };

  void write_row(const FireRecord& fire, std::ptrdiff_t assets_hit);

  const Grid& grid_;
  const ScenarioTable& scenarios_;
  ListContents contents_;
  std::vector<std::string> durations_min_;
  List fires_;
  List hits_;
  List embers_;
  std::int64_t written_ = 0;
};

struct Asset {
  std::string name;
  std::optional<Cell> place;  ///< Nothing if it lies off the grid.
  std::int64_t fires = 0;     ///< That hit it.
  std::uint64_t weight = 0;
};

void write_asset_list(const std::filesystem::path& path, std::span<const Asset> assets, const Grid& grid,
                      const Estimator& estimator);

/// The id and the cells of one row of a fires.csv.
FireRecord find_listed_fire(const std::filesystem::path& path, std::int64_t fire);

}  // namespace burnscape

#pragma once

#include "base/pool.hpp"
#include "kernels/spread/run_timer.hpp"
#include "solvers/spread/land_tiles.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// RunLinks are the times of the links that leave a run's cells, in the order of each cell's stencil, and
/// `blocked` up to the next multiple of `run_cells`.
struct alignas(64) RunLinks {
  std::int32_t ticks[run_cells][max_links];
};

/// A FieldRun is what has been computed for a run of cells in one weather.
struct FieldRun : MetricRun {
  RunLinks* links = nullptr;
  unsigned timed_cells = 0;  ///< A bit for each cell whose `links` are there.
};

/// A MetricField computes travel-time metrics a run of cells at a time, when each is first asked for, and so
/// only where fire goes. It keeps them, for any number of weathers, until it is cleared. One thread uses it.
class MetricField {
 public:
  MetricField(LandTiles& land, bool with_flames) : land_(land), with_flames_(with_flames) {}

  /// Chooses the weather of the calls that follow. All problems must have the same SpreadSettings.
  void use(const SpreadProblem& problem, const Conditions& weather);
  /// Forgets all that has been computed, which invalidates every reference. The weather stays chosen.
  void clear();
  /// Returns the memory of what has been computed, and of the landscape that it holds for that.
  [[nodiscard]] std::size_t bytes() const {
    return runs_.bytes_taken() + links_.bytes_taken() + tile_count_ * (sizeof(Tile) + sizeof(LandTile));
  }

  /// Returns the run that holds a cell, which may lie beyond the grid.
  FieldRun& run_at(Cell cell) {
    FieldRun* run = tile_at(cell).runs[LandTile::run_of(cell)];
    return run != nullptr ? *run : compute(cell);
  }
  TravelTimeMetric metric_at(Cell cell) { return run_at(cell).metric_at(LandTile::lane_of(cell)); }
  /// Returns the plumes of the `cells` of the run that holds a cell. They are computed anew in each call.
  std::array<Plume, run_cells> plumes_at(Cell cell, unsigned cells);
  const LandTile& land_at(Cell cell) { return *tile_at(cell).land; }
  RunLinks& new_links() { return links_.take(); }

 private:
  struct Tile {
    std::shared_ptr<const LandTile> land;
    HeadFires head_fires;  ///< Empty beyond the grid.
    std::array<FieldRun*, runs_in_land_tile> runs{};
  };
  struct OneWeather {
    SpreadProblem problem;
    std::uint64_t serial = 0;  ///< No other weather of this field has had it, nor this one before `clear`.
    std::map<std::pair<int, int>, Tile> tiles;
  };
  /// A Shortcut saves looking a tile up in the map. Tiles that are `shortcut_side` apart share one.
  struct Shortcut {
    Cell place;
    std::uint64_t serial = 0;
    Tile* tile = nullptr;
  };
  static constexpr int shortcut_side = 64;

  Tile& tile_at(Cell cell) {
    const Cell place = land_tile_of(cell);
    Shortcut& shortcut =
        shortcuts_[(place.row & (shortcut_side - 1)) * shortcut_side + (place.column & (shortcut_side - 1))];
    if (shortcut.serial != serial_ || shortcut.place != place) shortcut = {place, serial_, &find_tile(place)};
    return *shortcut.tile;
  }
  [[gnu::noinline]] Tile& find_tile(Cell place);
  [[gnu::noinline]] FieldRun& compute(Cell cell);

  LandTiles& land_;
  bool with_flames_;
  std::map<Conditions, OneWeather> weathers_;
  OneWeather* now_ = nullptr;
  std::uint64_t serial_ = 0;  ///< That of `now_`.
  std::uint64_t last_serial_ = 0;
  std::size_t tile_count_ = 0;
  std::vector<Shortcut> shortcuts_ = std::vector<Shortcut>(std::size_t{shortcut_side} * shortcut_side);
  Pool<FieldRun> runs_;
  Pool<RunLinks> links_;
};

}  // namespace burnscape

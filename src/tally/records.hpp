#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <tuple>
#include <vector>

#include "base/grid.hpp"
#include "model/fires.hpp"

namespace burnscape {

/// Records are the rows of a run's tables. Checkpoints hold them byte for byte, so none has padding, and
/// changing one changes that format. The member `ignition` is the fire's id, as in the `id` column of
/// fires.csv. An ignition that burns in several scenarios gives several fires, each with its own id.

/// A FireRecord is the outcome of one fire whose ignition lay on the map.
struct FireRecord {
  std::int64_t ignition = 0;
  std::int64_t cells = 0;
  Cell origin;
  std::uint8_t reached_edge = 0;  ///< 1 if it burned a cell beside the grid's border or missing data.
  /// The scenario's number is split so that one below 65,536 has the bytes of version 1 of the checkpoint.
  std::uint8_t scenario_high = 0;
  std::uint16_t scenario_low = 0;
  std::uint32_t spot_fires = 0;

  static FireRecord of(const Ignition& fire, std::int64_t cells, bool reached_edge,
                       std::uint32_t spot_fires = 0) {
    return {fire.number,
            cells,
            fire.origin(),
            static_cast<std::uint8_t>(reached_edge),
            static_cast<std::uint8_t>(fire.scenario >> 16),
            static_cast<std::uint16_t>(fire.scenario),
            spot_fires};
  }
  [[nodiscard]] int scenario() const { return scenario_high << 16 | scenario_low; }
  friend bool operator==(const FireRecord&, const FireRecord&) = default;
};

/// An AssetHit says that a fire burned at least one cell of an asset.
struct AssetHit {
  std::int64_t ignition = 0;
  std::int64_t asset = 0;
  friend bool operator==(const AssetHit&, const AssetHit&) = default;
};

/// An EmberRecord is an ember that started a spot fire: nothing else of its fire reached the landing cell
/// sooner. A run keeps these only if it keeps arrival times.
struct EmberRecord {
  std::int64_t ignition = 0;
  Cell from;
  Cell to;
  float launch_min = 0;
  float landing_min = 0;
  friend bool operator==(const EmberRecord&, const EmberRecord&) = default;
};

/// An AreaRecord is a fire's size at one of the times that a calibration tries.
struct AreaRecord {
  std::int64_t ignition = 0;
  std::int64_t step =
      0;  ///< An index into `Products::area_times_s` or, for daily areas, the days since the start.
  std::int64_t cells = 0;
  friend bool operator==(const AreaRecord&, const AreaRecord&) = default;
};

/// A CourseRecord says how one fire of a synthetic season went.
struct CourseRecord {
  std::int64_t ignition = 0;
  std::int32_t zone = 0;
  std::int16_t start_day = 0;
  std::int16_t burn_days = 0;
  std::int32_t burn_s = 0;  ///< The time for which it spread, over all those days.
  std::int32_t ending = 0;  ///< A FireEnding.
  friend bool operator==(const CourseRecord&, const CourseRecord&) = default;
};

/// A ValueRecord is the net change in value that one fire made, where that is not 0.
struct ValueRecord {
  std::int64_t ignition = 0;
  double change = 0;
  friend bool operator==(const ValueRecord&, const ValueRecord&) = default;
};

/// A DistrictRecord says that a fire burned in a district, or began in it.
struct DistrictRecord {
  std::int64_t ignition = 0;
  std::int64_t cells = 0;
  std::int32_t district = 0;
  std::int32_t began_here = 0;
  friend bool operator==(const DistrictRecord&, const DistrictRecord&) = default;
};

/// A PairRecord is what a fire did when it was burned again in another case of a comparison.
struct PairRecord {
  std::int64_t ignition = 0;
  std::int64_t cells = 0;
  double value_change = 0;
  std::int32_t alternative = 0;  ///< The other case's number, from 0.
  std::int32_t assets_hit = 0;
  friend bool operator==(const PairRecord&, const PairRecord&) = default;
};

inline constexpr Tiling scar_tiling{32};
/// ScarRows have a bit for each cell of a small tile.
using ScarRows = std::array<std::uint32_t, scar_tiling.side>;

/// Visits the cells of a small tile whose bits are set.
template <class Visit>
void for_each_scarred(Cell tile, const ScarRows& rows, Visit&& visit) {
  const Box cells = scar_tiling.cells_of(tile);
  for (int row = 0; row < scar_tiling.side; ++row) {
    for (std::uint32_t bits = rows[row]; bits != 0; bits &= bits - 1)
      visit(Cell{cells.west + std::countr_zero(bits), cells.north + row});
  }
}

inline ScarRows without(ScarRows rows, const ScarRows& others) {
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] &= ~others[row];
  return rows;
}

/// A FootprintRecord holds the cells that a fire burned in one small tile.
struct FootprintRecord {
  std::int64_t ignition = 0;
  Cell tile;
  ScarRows rows{};
  friend bool operator==(const FootprintRecord&, const FootprintRecord&) = default;
};

/// A SeasonScar has a bit for each cell of a small tile that one fire burned. Fires of one season burn on
/// different ranks and at different times, so their scars are kept, to count the seasons in which each cell
/// burned.
struct SeasonScar {
  std::int32_t season = 0;
  Cell tile;
  ScarRows rows{};
  std::int32_t series = 0;  ///< In a comparison, 0 for the base, and from 1 for the other cases.

  [[nodiscard]] Cell storage_tile() const {
    return Tiling{storage_tiling.side / scar_tiling.side}.tile_of(tile);
  }
};

/// Records hold one list of each kind of record.
struct Records {
  std::vector<FireRecord> fires;
  std::vector<AssetHit> hits;
  std::vector<EmberRecord> embers;
  std::vector<AreaRecord> areas;
  std::vector<CourseRecord> courses;
  std::vector<ValueRecord> changes;
  std::vector<DistrictRecord> districts;
  std::vector<FootprintRecord> footprints;
  std::vector<PairRecord> pairs;

  /// Sorts each list by fire, and one fire's records in a fixed order, so that the order of burning leaves no
  /// trace.
  void sort();
  friend bool operator==(const Records&, const Records&) = default;
};

/// Calls `visit(kind, list)` with a pointer to each member of Records. Checkpoints store the numbers `kind`.
template <class Visit>
void for_each_list(Visit&& visit) {
  visit(0, &Records::fires);
  visit(1, &Records::hits);
  visit(2, &Records::embers);
  visit(3, &Records::areas);
  visit(4, &Records::courses);
  visit(5, &Records::changes);
  visit(6, &Records::districts);
  visit(7, &Records::footprints);
  visit(8, &Records::pairs);
}

/// Returns one fire's records from a sorted list.
template <class Record>
std::span<const Record> records_of(const std::vector<Record>& list, std::int64_t ignition) {
  return std::ranges::equal_range(list, ignition, {}, &Record::ignition);
}

inline double value_change_of(const Records& sorted, std::int64_t ignition) {
  const std::span<const ValueRecord> found = records_of(sorted.changes, ignition);
  return found.empty() ? 0 : found.front().change;
}

}  // namespace burnscape

#pragma once

#include <array>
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

inline constexpr Tiling scar_tiling{32};

/// A SeasonScar has a bit for each cell of a small tile that one fire burned. Fires of one season burn on
/// different ranks and at different times, so their scars are kept, to count the seasons in which each cell
/// burned.
struct SeasonScar {
  std::int32_t season = 0;
  Cell tile;
  std::array<std::uint32_t, scar_tiling.side> rows{};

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
}

}  // namespace burnscape

#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// What is listed about fires. Checkpoints hold these as they lie in memory, so none has padding, and a
/// change to one changes that format. `ignition` is the fire's id, which no subset of the case's fires
/// changes.

/// What became of one ignition that lay on the map.
struct FireRecord {
  std::int64_t ignition = 0;
  std::int64_t cells = 0;
  Cell origin;
  std::uint16_t reached_edge = 0;
  std::uint16_t scenario = 0;
  std::uint32_t spot_fires = 0;
  friend bool operator==(const FireRecord&, const FireRecord&) = default;
};

struct AssetHit {
  std::int64_t ignition = 0;
  std::int64_t asset = 0;
  friend bool operator==(const AssetHit&, const AssetHit&) = default;
};

/// One that was the first fire to reach the cell where it landed.
struct EmberRecord {
  std::int64_t ignition = 0;
  Cell from;
  Cell to;
  float launch_min = 0;
  float landing_min = 0;
  friend bool operator==(const EmberRecord&, const EmberRecord&) = default;
};

/// A fire's size at one of the times that a calibration tries.
struct AreaRecord {
  std::int64_t ignition = 0;
  std::int64_t step = 0;
  std::int64_t cells = 0;
  friend bool operator==(const AreaRecord&, const AreaRecord&) = default;
};

struct Records {
  std::vector<FireRecord> fires;
  std::vector<AssetHit> hits;
  std::vector<EmberRecord> embers;
  std::vector<AreaRecord> areas;

  /// Puts each list in the order of the fires, and one fire's records in an order of their own.
  void sort();
  friend bool operator==(const Records&, const Records&) = default;
};

/// Calls `visit(kind, list)` with each of the lists, as a pointer to a member. Checkpoints hold the kinds'
/// numbers.
template <class Visit>
void for_each_list(Visit&& visit) {
  visit(0, &Records::fires);
  visit(1, &Records::hits);
  visit(2, &Records::embers);
  visit(3, &Records::areas);
}

}  // namespace burnscape

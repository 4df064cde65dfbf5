#pragma once

#include <optional>

#include "tally/tally.hpp"

namespace burnscape {

/// How far a run has come. Fires burn in stages, each of one or more passes; see `FirePlan`.
struct RunState {
  int whole_passes = 0;     ///< Those of the finished stages.
  int stage_end = 0;        ///< The open stage's passes end here. None is open if it equals `whole_passes`.
  std::vector<Range> left;  ///< The open stage's turns that are still to burn.

  [[nodiscard]] bool has_open_stage() const { return stage_end > whole_passes; }
};

/// One rank's share of what the whole passes burned. The ranks' shares add up to the map.
class StoredTally {
 public:
  virtual ~StoredTally() = default;

  /// Nothing for a storage tile that none of these fires reached.
  virtual std::optional<CountTiles::Tile> counts(Cell tile) = 0;
  virtual std::optional<LayerTiles::Tile> layer(int number, Cell tile) = 0;
  /// In any order.
  virtual Records records(Range ignitions) = 0;
  [[nodiscard]] virtual std::int64_t record_bytes() const = 0;
  virtual std::optional<ArrivalTimes> arrival(std::int64_t ignition) = 0;
  /// Above the number of every ignition held.
  [[nodiscard]] virtual std::int64_t ignition_end() const = 0;
};

/// Keeps what fires have burned outside memory, and so beyond the life of the process.
class CheckpointLog {
 public:
  virtual ~CheckpointLog() = default;

  /// As last committed.
  [[nodiscard]] virtual const RunState& state() const = 0;

  /// Any thread may call this at any time. What it stows counts only once it is committed.
  virtual void append(const Tally& tally, int stage_end) = 0;
  /// Collective. All that the ranks have stowed becomes the work that `state` describes: wholly, or not at
  /// all.
  virtual void commit(const RunState& state) = 0;
  /// Forgets what this rank has stowed since the last commit.
  virtual void roll_back() = 0;

  /// Gives up if a later attempt has taken the work over.
  virtual void require_current() const = 0;
};

}  // namespace burnscape

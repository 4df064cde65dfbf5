#pragma once

#include <optional>

#include "tally/tally.hpp"

namespace burnscape {

/// A RunState is how far a run has come. Fires burn in stages, each of one or more passes; see `FirePlan`.
struct RunState {
  int whole_passes = 0;     ///< The number of passes in the finished stages.
  int stage_end = 0;        ///< The open stage's passes end here. None is open if it equals `whole_passes`.
  std::vector<Range> left;  ///< The open stage's tasks that are still to burn.

  [[nodiscard]] bool has_open_stage() const { return stage_end > whole_passes; }
};

/// A StoredTally reads back one rank's share of the finished passes. The ranks' shares add up to the map.
class StoredTally {
 public:
  virtual ~StoredTally() = default;

  /// Returns false if it is known, without reading, that a storage tile has no sums.
  [[nodiscard]] virtual bool holds(Cell tile) const = 0;
  /// These two return the sums of a storage tile, or nothing if they are all 0. Threads may call them at
  /// once.
  virtual std::optional<CountTiles::Tile> counts(Cell tile) = 0;
  virtual std::optional<LayerTiles::Tile> layer(int number, Cell tile) = 0;
  /// Returns the scars of some seasons in a storage tile, in any order.
  virtual std::vector<SeasonScar> scars(Cell tile, Range seasons) = 0;
  /// Returns the records of a range of fires, in any order.
  virtual Records records(Range ignitions) = 0;
  [[nodiscard]] virtual std::int64_t record_bytes() const = 0;
  virtual std::optional<ArrivalTimes> arrival(std::int64_t ignition) = 0;
  /// Returns a number above the id of every fire in this share.
  [[nodiscard]] virtual std::int64_t ignition_end() const = 0;
};

/// A CheckpointLog keeps tallies on disk, which bounds a run's memory and lets it resume.
class CheckpointLog {
 public:
  virtual ~CheckpointLog() = default;

  /// Returns the state of the last commit.
  [[nodiscard]] virtual const RunState& state() const = 0;

  /// Writes a tally, which counts only once it is committed. Any thread may call this at any time, and lend
  /// it `threads` that are idle.
  virtual void append(const Tally& tally, int stage_end, int threads) = 0;
  /// Collective. Makes all that the ranks have appended the work that `state` describes, atomically.
  virtual void commit(const RunState& state) = 0;
  /// Discards what this rank has appended since the last commit.
  virtual void roll_back() = 0;

  /// Throws if a later attempt, such as a requeued job, has taken over the run.
  virtual void require_current() const = 0;
};

}  // namespace burnscape

#pragma once

#include <functional>

#include "comm/communicator.hpp"
#include "model/data_mask.hpp"
#include "tally/checkpoint_log.hpp"
#include "tally/estimator.hpp"
#include "tally/paired_estimator.hpp"

// These functions add up the ranks' stored tallies, a bounded piece at a time. All are collective.
namespace burnscape {

/// TileContents say what to add up beside the counts.
struct TileContents {
  int layers = 0;
  std::int64_t seasons = 0;  ///< The number of seasons whose scars are counted.
  PairLayers
      pairs;  ///< In a comparison, the seasons that each other case gains and loses are added to these.
};

/// Passes `take` the sums of each of this rank's storage tiles that has data, in rounds that all ranks take
/// together. A rank with no such tile in a round gets sums over an empty box.
void reduce_tiles(Communicator& comm, StoredTally& own, const DataMask& data_mask, TileContents contents,
                  int threads, const std::function<void(const TileSums& sums, double fraction_done)>& take);

/// Returns the map's summed standard error over its summed probability. The number of ranks changes no bit.
double relative_error(Communicator& comm, StoredTally& own, const DataMask& data_mask,
                      const Estimator& estimator);

/// RecordUnits divide the ids of fires into consecutive ranges, each of which is a season or a single id.
struct RecordUnits {
  std::int64_t count = 0;  ///< There are at least so many.
  std::function<std::int64_t(std::int64_t unit)> first_id = std::identity();
  std::function<std::int64_t(std::int64_t id)> unit_of = std::identity();
};

/// Deals the records out among the ranks, in rounds that all take together. In a round each rank gets the
/// next few units, which may be none, and their records in order.
void share_records(Communicator& comm, StoredTally& own, const RecordUnits& units,
                   const std::function<void(Range units, const Records&)>& take);

/// Passes all records to `take` on the root, in order, in chunks that never split one fire's records.
void stream_records(Communicator& comm, StoredTally& own, const std::function<void(const Records&)>& take);

/// Returns one fire's arrival times in minutes on the root, and an empty raster on the other ranks.
Raster<float> gather_arrival(Communicator& comm, StoredTally& own, std::int64_t ignition);

/// ErrorSums accumulates the numerator and denominator of `relative_error`, tile by tile.
class ErrorSums {
 public:
  void add(const TileSums& sums, const Estimator& estimator);
  /// Returns the ratio over all ranks, collectively. It is infinite if nothing has burned.
  [[nodiscard]] double ratio(Communicator& comm) const;

 private:
  /// The sums are in fixed point, so that the order of tiles does not matter.
  __extension__ using Sum = unsigned __int128;
  Sum errors_ = 0;
  Sum probabilities_ = 0;
};

}  // namespace burnscape

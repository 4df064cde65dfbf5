#pragma once

#include <functional>
#include "comm/communicator.hpp"
#include "model/data_mask.hpp"
#include "tally/checkpoint_log.hpp"
#include "tally/estimator.hpp"

namespace burnscape {

/// Adds up the ranks' stored tallies, a bounded piece at a time. Every call is collective.

/// Hands each rank the sums of its own storage tiles that have data, in turns that all ranks take together. A
/// rank with none in a turn gets sums over an empty box.
void reduce_tiles(Communicator& comm, StoredTally& own, const DataMask& data_mask, int layers,
                  const std::function<void(const TileSums& sums, double fraction_done)>& take);

/// The map's summed standard error over its summed probability. Ranks change no bit of it.
double relative_error(Communicator& comm, StoredTally& own, const DataMask& data_mask,
                      const Estimator& estimator);

/// Hands the root all the records, in order and in batches that each hold all of their fires' records.
void stream_records(Communicator& comm, StoredTally& own, const std::function<void(const Records&)>& take);

/// One fire's arrival times, on the root.
Raster<float> gather_arrival(Communicator& comm, StoredTally& own, std::int64_t ignition);

/// Adds up the two sums of `relative_error`.
class ErrorSums {
 public:
  void add(const TileSums& sums, const Estimator& estimator);
  /// Infinite where nothing has burned.
  [[nodiscard]] double ratio(Communicator& comm) const;

 private:
  /// In whole numbers, so that the order of tiles does not matter.
  __extension__ using Sum = unsigned __int128;
  Sum errors_ = 0;
  Sum probabilities_ = 0;
};

}  // namespace burnscape

#pragma once

#include "base/errors.hpp"
#include "solvers/spread/fire_front.hpp"
#include "solvers/spread/fire_recorder.hpp"

namespace burnscape {

/// A FrontBurner is the front engine on one thread. It burns a batch's fires one after another, and tallies
/// them.
class FrontBurner {
 public:
  /// `cache_bytes` are for this thread's metrics and links.
  FrontBurner(const SpreadSettings& settings, LandTiles& land, const BurnOptions& options,
              std::size_t cache_bytes)
      : settings_(settings), land_(land), options_(options), cache_bytes_(cache_bytes) {}

  void begin_batch();
  /// Burns the fires of the batch that have not yet burned. It returns false at one that needs more than
  /// `max_bytes`, of which it has tallied nothing.
  bool burn(const SpreadProblem& problem, const FireBatch& batch, bool shares_links, std::size_t max_bytes,
            Tally& tally);
  /// Returns the error for the fire at which `burn` stopped.
  [[nodiscard]] OverBudget over_budget(const FireBatch& batch, std::size_t max_bytes) const;

  [[nodiscard]] std::size_t bytes() const { return front_ ? front_->window().bytes() : 0; }
  void release() { front_.reset(); }

 private:
  void add_to(Tally& tally, const SpreadProblem& problem, const Ignition& ignition);

  SpreadSettings settings_;
  LandTiles& land_;
  const BurnOptions& options_;
  std::size_t cache_bytes_;
  std::unique_ptr<FireFront> front_;
  int linked_scenario_ = -1;  ///< The `links_from` of the last batch.
  std::size_t fires_done_ = 0;
  FireRecorder recorder_{options_};
  double share_burned_ = 1;  ///< The share of its duration after which a fire ran out of memory.
};

}  // namespace burnscape

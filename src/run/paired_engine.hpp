#pragma once

#include "run/backend.hpp"
#include "run/changed_ground.hpp"
#include "tally/paired_estimator.hpp"

namespace burnscape {

/// An Alternative is a case that is compared with a base.
struct Alternative {
  SpreadProblems problems;
  Products products;
  std::shared_ptr<ChangedGround> changed;  ///< If this is null, every fire burns again.
};

/// Returns an engine that burns each batch in the base, and then in each alternative those of its fires that
/// a change can affect. Its tally has the base's counts and records, a PairRecord for each fire that burned
/// again, and the `layers` of the differences or, if the base keeps seasons' scars, the scars of every case.
std::unique_ptr<SpreadEngine> make_paired_engine(const SpreadProblems& base,
                                                 std::vector<Alternative> alternatives, PairLayers layers,
                                                 const BurnOptions& options);

}  // namespace burnscape

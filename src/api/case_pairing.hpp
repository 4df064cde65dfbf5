#pragma once

#include <deque>

#include "api/inputs.hpp"
#include "run/changed_ground.hpp"

namespace burnscape {

/// A PairedCase is a case that is compared with a base, with how it differs from that.
struct PairedCase {
  Inputs inputs;
  std::string name;
  bool has_own_weather = false;            ///< Its wind is worked out anew, though over the base's landscape.
  std::shared_ptr<ChangedGround> changed;  ///< This is null if every fire must burn again.
};

/// PairedCases are the opened cases of a comparison. They refer to each other, and so cannot move.
struct PairedCases {
  /// Collective. The first case is the base. Refuses any whose fires cannot be paired with the base's.
  PairedCases(Context& context, std::vector<LoadedCase> cases);
  PairedCases(const PairedCases&) = delete;
  PairedCases& operator=(const PairedCases&) = delete;

  std::deque<PairedCase> others;
  Inputs base;  ///< Its memory plan and its watch cover all the cases.
};

}  // namespace burnscape

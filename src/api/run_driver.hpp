#pragma once

#include "api/case_wind.hpp"
#include "api/output_transaction.hpp"
#include "plan/cost_model.hpp"

namespace burnscape {

/// A case's wind and fires, as far as its deadline and its target for the error take them.
struct Burned {
  FireWind wind;
  int passes = 0;
  bool complete = false;  ///< All the passes have burned, or enough for the target.
  std::vector<Vec2>
      error_checks;  ///< The share of the fires, and the relative error, whenever that was measured.
  PhaseSeconds seconds;
  double checkpoint_s = 0;
  std::unique_ptr<StoredTally> tally;
  std::filesystem::path folder;  ///< In which to write.
};

/// Collective. Begins or resumes the folder's run and, once a pass is whole, has `write` fill the folder and
/// publishes that. False if the run had been finished before.
bool burn_and_publish(const Invocation& call, const OpenedCase& opened, OutputTransaction& transaction,
                      const std::function<void(Burned&)>& write);

}  // namespace burnscape

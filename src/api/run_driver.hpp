#pragma once

#include <set>

#include "api/wind_driver.hpp"
#include "io/results/map_fields.hpp"
#include "plan/cost_model.hpp"
#include "run/fire_phase.hpp"

namespace burnscape {

/// A Burned holds a case's wind and fires, as far as the deadline and the target error let them go.
struct Burned {
  FireWind wind;
  int passes = 0;
  bool complete = false;           ///< All the passes have burned, or enough of them for the target error.
  std::vector<Vec2> error_checks;  ///< Each holds a share of the fires, and the relative error at that share.
  PhaseSeconds seconds;
  double checkpoint_s = 0;
  std::set<int> numerics{
      numerics_version};  ///< The versions that burned the fires, in this attempt or before.
  std::shared_ptr<StoredTally> tally;
  std::filesystem::path folder;  ///< Files are staged here. It is empty if there is no output folder.
};

/// An EngineChooser replaces the back end's choice of engine. It is collective, and is called again whenever
/// the wind has been solved to a longer `reach`.
using EngineChooser =
    std::function<EngineMaker(const SpreadProblems& problems, const FireWind& wind, int reach)>;

/// Collective. Begins or resumes a run. If at least one pass is whole at the end, it calls `finish` and
/// publishes the files that `finish` staged. Returns false if the folder already held the finished run.
bool burn_and_publish(Context& context, const Inputs& inputs, const RunOptions& options,
                      const Products& products, OutputTransaction& transaction,
                      const std::function<void(Burned&)>& finish, const EngineChooser& choose_engine = {});

/// Returns null for a case without values.
std::shared_ptr<ValueChanges> value_changes_of(const Inputs& inputs, const Estimator& estimator);
/// Measures what it costs to write the maps of a case that has fires.
WriteCost write_cost_of(const Inputs& inputs);

}  // namespace burnscape

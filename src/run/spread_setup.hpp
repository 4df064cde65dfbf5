#pragma once

#include "model/scenarios.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

/// Returns the problem of one steady weather, which is the case's own unless another is given.
SpreadProblem make_spread_problem(const Case& settings, const LandscapeSource& landscape, WindSource wind,
                                  const std::optional<Conditions>& weather = {},
                                  const std::shared_ptr<const LocalSources>& local = {});

/// Returns a problem for each scenario, and marks those whose weather changes. With `weighted`, fires carry
/// their scenario's weight. The settings must outlive the problems.
SpreadProblems make_spread_problems(const Case& settings, const ScenarioTable& scenarios, bool weighted,
                                    const LandscapeSource& landscape, WindSource wind,
                                    const std::shared_ptr<const LocalSources>& local = {},
                                    MeshWindSource on_mesh = {});

}  // namespace burnscape

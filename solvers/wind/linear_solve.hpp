#pragma once

#include <functional>

#include "model/wind_field.hpp"
#include "solvers/wind/conjugate_gradients.hpp"

namespace burnscape {

/// Another library's solver, set up for one matrix. Its calls are collective.
class OutsideSolver {
 public:
  virtual ~OutsideSolver() = default;

  virtual Solution solve(const Buffer<double>& load, double tolerance) = 0;
  virtual Buffer<double> multiply(const Buffer<double>& vector) = 0;
};

struct SolverChoice {
  WindSolver solver = WindSolver::multigrid;
  bool cross_check = false;
  /// Needed for WindSolver::petsc, and for a cross-check.
  std::function<std::unique_ptr<OutsideSolver>(MeshPart&, const Vdspm&)> make_petsc;
};

/// Solves one matrix for any number of loads, by the chosen solver. Its calls are collective.
class LinearSolve {
 public:
  LinearSolve(MeshPart& part, const WindSystem& system, const SolverChoice& choice);

  /// Adds to `statistics`. Gives up when a cross-check finds that the two solvers disagree.
  Solution solve(Buffer<double> load, double tolerance, WindStatistics& statistics, Observer& observer);

 private:
  CrossCheck compare(Buffer<double>& ours, const Buffer<double>& theirs);

  MeshPart& part_;
  MatrixView matrix_;
  bool answers_by_petsc_;
  std::unique_ptr<Preconditioner> preconditioner_;
  std::unique_ptr<OutsideSolver> petsc_;
};

}  // namespace burnscape

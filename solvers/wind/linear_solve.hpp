#pragma once

#include <functional>

#include "model/wind_field.hpp"
#include "solvers/wind/conjugate_gradients.hpp"

namespace burnscape {

/// An external library's solver, set up for one matrix. Its calls are collective.
class ExternalSolver {
 public:
  virtual ~ExternalSolver() = default;

  virtual Solution solve(const Buffer<double>& load, double tolerance) = 0;
  virtual Buffer<double> multiply(const Buffer<double>& vector) = 0;
};

/// Says which solver gives the answer, and whether to solve with both ours and PETSc's and compare them.
struct SolverChoice {
  WindSolver solver = WindSolver::multigrid;
  bool cross_check = false;
  /// This factory must be set for WindSolver::petsc, and for a cross-check.
  std::function<std::unique_ptr<ExternalSolver>(MeshPart&, const Vdspm&)> make_petsc;
};

/// Solves one matrix for any number of loads, by the chosen solver. Its calls are collective.
class LinearSolve {
 public:
  LinearSolve(MeshPart& part, const WindSystem& system, const SolverChoice& choice);

  /// Solves for one load, and adds to `statistics`. Throws RunError if a cross-check finds a disagreement.
  Solution solve(Buffer<double> load, double tolerance, WindStatistics& statistics, Observer& observer);

 private:
  CrossCheck compare(Buffer<double>& ours, const Buffer<double>& theirs);

  MeshPart& part_;
  MatrixView matrix_;
  bool answers_by_petsc_;
  std::unique_ptr<Preconditioner> preconditioner_;
  std::unique_ptr<ExternalSolver> petsc_;
};

}  // namespace burnscape

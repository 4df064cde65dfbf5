#pragma once

#include <string>

#include "solvers/wind/linear_solve.hpp"

namespace burnscape {

class PetscSolver : public OutsideSolver {
 public:
  /// Collective. The time of one MatMult, for benchmarks.
  virtual double product_seconds() = 0;
};

/// Collective over MPI_COMM_WORLD, which must be the part's ranks. Conjugate gradients on the same rows, with
/// the same stopping rule. PETSC_OPTIONS overrides any of that, and the preconditioner.
std::unique_ptr<PetscSolver> make_petsc_solver(MeshPart& part, const Vdspm& matrix,
                                               const std::string& preconditioner = "gamg");

}  // namespace burnscape

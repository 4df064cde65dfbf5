#pragma once

#include <string>

#include "solvers/wind/linear_solve.hpp"

namespace burnscape {

/// PETSc's solver, which serves as an independent check on ours and as a baseline for its speed.
class PetscSolver : public ExternalSolver {
 public:
  /// Times one MatMult, for benchmarks. Collective.
  virtual double product_seconds() = 0;
};

/// Sets up PETSc's conjugate gradients on our rows, with our stopping rule. PETSC_OPTIONS overrides any
/// setting, including the preconditioner. Collective over MPI_COMM_WORLD, which must be the part's ranks.
std::unique_ptr<PetscSolver> make_petsc_solver(MeshPart& part, const Vdspm& matrix,
                                               const std::string& preconditioner = "gamg");

}  // namespace burnscape

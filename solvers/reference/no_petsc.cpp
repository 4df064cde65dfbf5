// This file stands in for petsc_solver.cpp in a build without PETSc.
#include "base/errors.hpp"
#include "solvers/reference/petsc_solver.hpp"

namespace burnscape {

std::unique_ptr<PetscSolver> make_petsc_solver(MeshPart& /*part*/, const Vdspm& /*matrix*/,
                                               const std::string& /*preconditioner*/) {
  throw InputError(
      "this build has no PETSc, which --solver petsc and --cross-check need; install it and build again");
}

}  // namespace burnscape

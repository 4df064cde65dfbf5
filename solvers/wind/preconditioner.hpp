#pragma once

#include <memory>

#include "solvers/wind/wind_system.hpp"

namespace burnscape {

/// Selects a preconditioner for our own conjugate gradients or, with `petsc`, hands the solve to PETSc.
enum class WindSolver { multigrid, column, jacobi, petsc };

/// A Preconditioner is a symmetric approximation to the matrix's inverse. It is the same on any number of
/// ranks.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// Sets `result` to M^-1 `residual`. Collective. Single precision is ample for a search direction.
  virtual void apply(const Buffer<double>& residual, Buffer<float>& result) = 0;
};

/// Builds the preconditioner of any solver but `petsc`. Collective.
std::unique_ptr<Preconditioner> make_preconditioner(WindSolver solver, MeshPart& part,
                                                    const WindSystem& system);

}  // namespace burnscape

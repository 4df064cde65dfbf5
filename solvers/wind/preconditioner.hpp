#pragma once

#include <memory>

#include "solvers/wind/wind_system.hpp"

namespace burnscape {

/// Selects a preconditioner for our own conjugate gradients or, with `petsc`, hands the solve to PETSc.
enum class WindSolver { multigrid, column, jacobi, petsc };

/// A symmetric approximation to the matrix's inverse that does not depend on the partition.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// Sets `result` to M^-1 `residual`. Collective. Single precision is ample for a search direction.
  virtual void apply(const Buffer<double>& residual, Buffer<float>& result) = 0;
};

/// Builds the preconditioner of any solver but `petsc`. Collective.
std::unique_ptr<Preconditioner> make_preconditioner(WindSolver solver, MeshPart& part,
                                                    const WindSystem& system);
/// Builds one V-cycle, with a sweep down and its reverse up. The mesh alone fixes its levels. Collective.
std::unique_ptr<Preconditioner> make_multigrid(MeshPart& part, const WindSystem& system);

}  // namespace burnscape

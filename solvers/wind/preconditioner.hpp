#pragma once

#include <memory>

#include "solvers/wind/wind_system.hpp"

namespace burnscape {

enum class WindSolver { multigrid, column, jacobi, petsc };

/// A symmetric approximation to the matrix's inverse that does not depend on the partition.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// Collective. Single precision is ample for a search direction.
  virtual void apply(const Buffer<double>& residual, Buffer<float>& result) = 0;
};

/// Collective. For the solvers that are our own.
std::unique_ptr<Preconditioner> make_preconditioner(WindSolver solver, MeshPart& part,
                                                    const WindSystem& system);

}  // namespace burnscape

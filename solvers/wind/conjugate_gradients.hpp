#pragma once

#include "base/observer.hpp"
#include "solvers/wind/preconditioner.hpp"

namespace burnscape {

struct Convergence {
  int iterations = 0;
  double residual = 0;  ///< Its norm over the load's.
};

struct Solution {
  Buffer<double> potential;
  Convergence convergence;
};

struct StoppingRule {
  double tolerance = 1e-3;
  int max_iterations = 20000;
};

/// Collective. Preconditioned conjugate gradients from zero; gives up on every rank if it cannot converge.
Solution conjugate_gradients(MeshPart& part, MatrixView matrix, Preconditioner& preconditioner,
                             Buffer<double> load, const StoppingRule& rule, Observer& observer);

}  // namespace burnscape

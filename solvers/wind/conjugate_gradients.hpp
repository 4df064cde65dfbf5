#pragma once

#include "base/observer.hpp"
#include "solvers/wind/preconditioner.hpp"

namespace burnscape {

struct Convergence {
  int iterations = 0;
  double residual = 0;  ///< The relative residual, |b - A x| / |b|.
};

struct Solution {
  Buffer<double> potential;  ///< The potential phi at this rank's nodes.
  Convergence convergence;
};

struct StoppingRule {
  double tolerance = 1e-3;  ///< The relative residual at which to stop.
  int max_iterations = 20000;
};

/// Solves A x = b by preconditioned conjugate gradients, from x = 0. Collective. Throws RunError on every
/// rank if the iteration breaks down or does not converge.
Solution conjugate_gradients(MeshPart& part, MatrixView matrix, Preconditioner& preconditioner,
                             Buffer<double> load, const StoppingRule& rule, Observer& observer);

}  // namespace burnscape

#pragma once

#include "base/observer.hpp"
#include "solvers/wind/preconditioner.hpp"

namespace burnscape {

/// The answer of a linear solve, and how closely it converged.
struct Solution {
  Buffer<double> potential;  ///< The potential phi at this rank's nodes.
  int iterations = 0;
  double residual = 0;  ///< The relative residual, |b - A x| / |b|.
};

/// Says when an iterative solve has converged, and when it has failed.
struct StoppingRule {
  double tolerance = 1e-3;  ///< The relative residual at which to stop.
  int max_iterations = 20000;
};

/// Solves A x = b from x = 0 by preconditioned conjugate gradients (Hestenes and Stiefel 1952). Each
/// iteration sets z = M^-1 r, p = z + beta p, x += alpha p and r -= alpha A p, where alpha = r.z / p.Ap and
/// beta = r.z over its last value. Collective. Throws RunError on every rank if it fails to converge.
Solution conjugate_gradients(MeshPart& part, MatrixView matrix, Preconditioner& preconditioner,
                             Buffer<double> load, const StoppingRule& rule, Observer& observer);

}  // namespace burnscape

#include "solvers/wind/conjugate_gradients.hpp"

#include "base/errors.hpp"

namespace burnscape {

Solution conjugate_gradients(MeshPart& part, MatrixView matrix, Preconditioner& preconditioner,
                             Buffer<double> load, const StoppingRule& rule, Observer& observer) {
  Solution solution{part.make_vector<double>()};
  Buffer<double> residual = std::move(load);
  const double load_squared = part.dot(residual, residual);
  if (load_squared == 0) return solution;

  Buffer<float> preconditioned = part.make_vector<float>();
  Buffer<double> direction = part.make_vector<double>();
  Buffer<double> product = part.make_vector<double>();
  solution.residual = 1;
  double last_r_dot_z = 0;
  while (solution.iterations < rule.max_iterations) {
    preconditioner.apply(residual, preconditioned);
    const double r_dot_z = part.dot(residual, preconditioned);
    const double beta = solution.iterations == 0 ? 0 : r_dot_z / last_r_dot_z;
    last_r_dot_z = r_dot_z;
    part.run(UpdateDirection{part.layout(), beta, preconditioned.data(), direction.data()});

    part.run_with_halo(direction, MultiplyAndDot{part.sums(), matrix, direction.data(), product.data()});
    const double curvature = part.total();
    if (!std::isfinite(curvature) || curvature <= 0) {
      throw RunError(
          concat("the wind solve broke down after ", counted(solution.iterations, "iteration"),
                 ": its equations are too ill-conditioned. Look for spikes or undeclared nodata in the "
                 "elevation, or use a larger wind.mesh"));
    }
    part.run(UpdateSolution{part.sums(), r_dot_z / curvature, direction.data(), product.data(),
                            solution.potential.data(), residual.data()});
    ++solution.iterations;
    solution.residual = std::sqrt(part.total() / load_squared);
    if (solution.residual <= rule.tolerance) return solution;
    observer.advance(std::log(solution.residual) / std::log(rule.tolerance));
  }
  throw RunError(concat("the wind solve did not converge: after ", counted(solution.iterations, "iteration"),
                        " the residual is ", solution.residual, ", above wind.tolerance of ", rule.tolerance,
                        ". Use a larger wind.tolerance or wind.mesh"));
}

}  // namespace burnscape

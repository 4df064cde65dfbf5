#include "solvers/wind/conjugate_gradients.hpp"

#include "base/errors.hpp"

namespace burnscape {

Solution conjugate_gradients(MeshPart& part, MatrixView matrix, Preconditioner& preconditioner,
                             Buffer<double> load, const StoppingRule& rule, Observer& observer) {
  Solution solution{part.make_vector<double>(), {}};
  Buffer<double> residual = std::move(load);
  const double load_squared = part.dot(residual, residual);
  if (load_squared == 0) return solution;

  Buffer<float> preconditioned = part.make_vector<float>();
  Buffer<double> direction = part.make_vector<double>();
  Buffer<double> product = part.make_vector<double>();
  Convergence& state = solution.convergence;
  state.residual = 1;
  double last_alignment = 0;
  while (state.iterations < rule.max_iterations) {
    preconditioner.apply(residual, preconditioned);
    const double alignment = part.dot(residual, preconditioned);
    const double carry = state.iterations == 0 ? 0 : alignment / last_alignment;
    last_alignment = alignment;
    part.run(Redirect{part.layout(), carry, preconditioned.data(), direction.data()});

    part.run_with_halo(direction, MultiplyAndDot{part.sums(), matrix, direction.data(), product.data()});
    const double curvature = part.total();
    if (!std::isfinite(curvature) || curvature <= 0) {
      give_up("the wind solve broke down after ", counted(state.iterations, "iteration"),
              ": its equations are too ill-conditioned. Look for spikes or undeclared nodata in the "
              "elevation, or use a larger wind.mesh");
    }
    part.run(Advance{part.sums(), alignment / curvature, direction.data(), product.data(),
                     solution.potential.data(), residual.data()});
    ++state.iterations;
    state.residual = std::sqrt(part.total() / load_squared);
    if (state.residual <= rule.tolerance) return solution;
    observer.advance(std::log(state.residual) / std::log(rule.tolerance));
  }
  give_up("the wind solve did not converge: after ", counted(state.iterations, "iteration"),
          " the residual is ", state.residual, ", above wind.tolerance of ", rule.tolerance,
          ". Use a larger wind.tolerance or wind.mesh");
}

}  // namespace burnscape

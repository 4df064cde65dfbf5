#include "solvers/wind/linear_solve.hpp"

#include "base/errors.hpp"

namespace burnscape {
namespace {

/// Our product A x and PETSc's differ only in the order of their sums, but those sums cancel by many digits.
constexpr double max_product_difference = 1e-9;

Buffer<double> difference_of(const MeshPart& part, const Buffer<double>& a, const Buffer<double>& b) {
  std::vector<double> values = a.read();
  std::ranges::transform(values, b.read(), values.begin(), std::minus<>());
  return part.executor().upload<double>(values);
}

double relative(double squared_difference, double squared_size) {
  return squared_difference == 0 ? 0 : std::sqrt(std::fabs(squared_difference / squared_size));
}

}  // namespace

LinearSolve::LinearSolve(MeshPart& part, const WindSystem& system, const SolverChoice& choice)
    : part_(part), matrix_(system.matrix().view()), answers_by_petsc_(choice.solver == WindSolver::petsc) {
  if (!answers_by_petsc_ || choice.cross_check)
    preconditioner_ = make_preconditioner(choice.solver, part, system);
  if (answers_by_petsc_ || choice.cross_check) petsc_ = choice.make_petsc(part, system.matrix());
}

Solution LinearSolve::solve(Buffer<double> load, double tolerance, WindStatistics& statistics,
                            Observer& observer) {
  Solution theirs = petsc_ ? petsc_->solve(load, tolerance) : Solution{};
  Solution ours = preconditioner_ ? conjugate_gradients(part_, matrix_, *preconditioner_, std::move(load),
                                                        {tolerance}, observer)
                                  : Solution{};
  if (petsc_ && preconditioner_) {
    const CrossCheck found = compare(ours.potential, theirs.potential);
    // The error may exceed the residual by a factor that depends on the conditioning. This allows 100.
    const double max_difference = std::max(1e-5, 100 * tolerance);
    const bool agree = found.product <= max_product_difference && found.solution <= max_difference;
    if (!agree) {
      throw RunError(concat("the cross-check failed: PETSc's product differs from ours by ", found.product,
                            " (limit ", max_product_difference, ") and its solution by ", found.solution,
                            " (limit ", max_difference, ")"));
    }
    statistics.add({.cross_check = found});
  }
  Solution answer = std::move(answers_by_petsc_ ? theirs : ours);
  ++statistics.solves;
  statistics.iterations += answer.iterations;
  return answer;
}

/// Compares solutions in the energy norm sqrt(x' A x), which measures grad phi: the correction to the wind.
CrossCheck LinearSolve::compare(Buffer<double>& ours, const Buffer<double>& theirs) {
  Buffer<double> product = part_.make_vector<double>();
  const auto energy = [&](Buffer<double>& potential) {
    part_.run_with_halo(potential, MultiplyAndDot{part_.sums(), matrix_, potential.data(), product.data()});
    return part_.total();
  };
  Buffer<double> apart = difference_of(part_, ours, theirs);
  const double energy_apart = energy(apart);
  const double own_energy = energy(ours);
  const Buffer<double> products_apart = difference_of(part_, product, petsc_->multiply(ours));
  const double squares_apart = part_.dot(products_apart, products_apart);
  return {relative(squares_apart, part_.dot(product, product)), relative(energy_apart, own_energy)};
}

}  // namespace burnscape

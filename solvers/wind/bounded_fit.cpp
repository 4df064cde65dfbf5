#include "solvers/wind/bounded_fit.hpp"

#include <cmath>

namespace burnscape {
namespace {

using Matrix = std::vector<std::vector<double>>;

/// The starting weight keeps the equations definite when two stations stand at one place.
constexpr double min_weight = 1e-5;
constexpr int max_doublings = 60;

/// Solves a symmetric, positive definite system by Cholesky's method.
std::vector<double> solve_definite(Matrix matrix, std::vector<double> values) {
  const std::size_t size = values.size();
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column <= row; ++column) {
      const double rest = matrix[row][column] - inner(matrix[row], matrix[column], column);
      matrix[row][column] = column == row ? std::sqrt(rest) : rest / matrix[column][column];
    }
    values[row] = (values[row] - inner(matrix[row], values, row)) / matrix[row][row];
  }
  for (std::size_t row = size; row-- > 0;) {
    values[row] /= matrix[row][row];
    for (std::size_t column = 0; column < row; ++column) values[column] -= matrix[row][column] * values[row];
  }
  return values;
}

}  // namespace

std::vector<double> fit_within_bound(std::span<const std::vector<double>> response,
                                     std::span<const double> target, double bound) {
  const std::size_t size = target.size();
  Matrix normal(size);
  std::vector<double> load;
  for (std::size_t row = 0; row < size; ++row) {
    for (const std::vector<double>& column : response)
      normal[row].push_back(inner(response[row], column, size));
    load.push_back(inner(response[row], target, size));
  }
  std::vector<double> weights(size / 2, min_weight);
  for (int doublings = 0;; ++doublings) {
    Matrix damped = normal;
    for (std::size_t row = 0; row < size; ++row) damped[row][row] += weights[row / 2];
    std::vector<double> winds = solve_definite(std::move(damped), load);
    bool fits = true;
    for (std::size_t wind = 0; wind < weights.size(); ++wind) {
      if (winds[2 * wind] * winds[2 * wind] + winds[2 * wind + 1] * winds[2 * wind + 1] <= bound * bound)
        continue;
      weights[wind] *= 2;
      fits = false;
    }
    if (fits || doublings == max_doublings) return winds;
  }
}

}  // namespace burnscape

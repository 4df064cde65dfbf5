#pragma once

#include "model/wind_inputs.hpp"
#include "solvers/wind/linear_solve.hpp"
#include "solvers/wind/slope_flow.hpp"

namespace burnscape {

/// The inputs and options of the wind solves over one patch of landscape.
struct WindJob {
  const LandscapeSource& landscape;
  const Weather& weather;
  const WindSettings& settings;
  const WindInputs& inputs;
  double output_height_m = units::standard_wind_height;  ///< The height above the vegetation.
  SolverChoice choice;
  WindCache* cache = nullptr;  ///< Earlier solves, if any are kept. Only rank 0's cache is used.
  /// If the mesh is one patch of several, this is the ground round it, which sets its lid.
  std::optional<ElevationRange> surroundings;
  /// Every rank calls this before each solve, which it may prevent by throwing an ExpectedError.
  std::function<void()> before_solve = [] {};

  /// Returns the input wind's height above the vegetation: the tallest station's if there are stations, or
  /// else that of the user's grids if there are any, or else `weather.wind_height`.
  [[nodiscard]] double input_height_m() const;
  /// Returns f = 2 Omega |sin(latitude)|. It stays above 0 at the equator, as the layer's depth divides by
  /// it.
  [[nodiscard]] double coriolis_per_s() const;
};

/// A FirstGuess is the wind from which a solve starts.
struct FirstGuess {
  const Raster<Vec2f>& wind_ms;   ///< At the input height, on the grid's axes.
  Raster<ThermalColumn> thermal;  ///< Empty in neutral air.
};

/// Turns first guesses over one terrain into winds that conserve mass, by the model in assembly_kernels.hpp.
/// Its calls are collective, and take and return whole fields. The first solve assembles the equations.
class MassConsistentSolver {
 public:
  MassConsistentSolver(Communicator& comm, const RowPartition& partition, const Executor& executor,
                       const WindJob& job, const MeshTerrain& terrain, Observer& observer);

  [[nodiscard]] const Raster<MeshGround>& ground() const { return terrain_.ground; }
  [[nodiscard]] const WindStatistics& statistics() const { return statistics_; }

  /// Returns the wind at each of `heights_m` above the vegetation. Vectors are on the grid's axes.
  std::vector<Raster<Vec2f>> solve(const FirstGuess& guess, std::span<const double> heights_m);
  /// Returns the wind at the job's output height.
  Raster<Vec2f> solve(const Raster<Vec2f>& guess_ms, Raster<ThermalColumn> thermal = {}) {
    return std::move(solve({guess_ms, std::move(thermal)}, {&job_.output_height_m, 1}).front());
  }

 private:
  struct Answer {
    double residual = 0;
    std::vector<Vec2f> velocities_ms;  ///< The field for each height, one after another.
  };

  [[nodiscard]] std::uint64_t key_of(const FirstGuess& guess, std::span<const double> heights_m) const;
  Answer recall_or_compute(const FirstGuess& guess, std::span<const double> heights_m);
  Answer compute(const FirstGuess& guess, std::span<const double> heights_m);

  const WindJob& job_;
  const MeshTerrain& terrain_;
  Observer& observer_;
  Air air_;
  MeshPart part_;
  std::unique_ptr<WindSystem> system_;
  std::unique_ptr<LinearSolve> linear_;
  WindStatistics statistics_;
};

/// Returns the 3-D mesh. Its top, the lid, lies above the highest ground by the largest of 1 km, the range of
/// elevations, and three times the highest wind height plus vegetation. A lower lid would hold the wind over
/// summits at the first guess. WindNinja's conventions use its lower lid and one-point quadrature.
Air air_over(const MeshTerrain& terrain, const WindJob& job);

/// Gives each column's first guess its vertical profile.
Raster<Inflow> inflow_over(Box columns, const Raster<MeshGround>& ground, const FirstGuess& guess,
                           const WindJob& job);

/// Returns the first guess on the grid's axes: the user's wind grids if there are any, or else the open wind.
Raster<Vec2f> first_guess(const Raster<MeshGround>& ground, const WindJob& job, Vec2 open_wind_ms);

}  // namespace burnscape

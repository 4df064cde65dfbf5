#include "solvers/wind/station_wind.hpp"

#include "base/errors.hpp"
#include "solvers/wind/bounded_fit.hpp"

namespace burnscape {
namespace {

constexpr int max_rounds = 150;
/// Broyden's method has failed once it tries an input this strong.
constexpr double runaway_ms = 150;
/// An input above this multiple of the fastest measured wind is working against a neighbouring station or a
/// valley's walls, and may give implausibly strong wind around it.
constexpr double max_input_ratio = 4;
/// A strong input is still accepted if the field's fastest wind grows by no more than this factor.
constexpr double max_field_ratio = 2;

/// Finds the inputs at which all misfits vanish, by the second method of Broyden (1965). A few rounds reveal
/// how the stations affect each other, which WindNinja's adding of each misfit to its input never does.
class Broyden {
 public:
  explicit Broyden(std::size_t size) : inverse_(size, std::vector<double>(size)) {
    for (std::size_t index = 0; index < size; ++index) inverse_[index][index] = 1;
  }

  /// Returns the next change of the inputs, given the measured winds less the solved ones.
  const std::vector<double>& step(const std::vector<double>& shortfall) {
    if (!step_.empty()) update_inverse(shortfall);
    step_ = times_inverse(shortfall);
    shortfall_ = shortfall;
    return step_;
  }

 private:
  [[nodiscard]] std::vector<double> times_inverse(const std::vector<double>& vector) const {
    std::vector<double> result(vector.size());
    std::ranges::transform(inverse_, result.begin(),
                           [&](const std::vector<double>& row) { return inner(row, vector, row.size()); });
    return result;
  }

  /// Updates the inverse Jacobian H from the last step s and its effect y: H += (s - H y) y' / (y' y).
  void update_inverse(const std::vector<double>& shortfall) {
    std::vector<double> gained(shortfall.size());
    std::ranges::transform(shortfall_, shortfall, gained.begin(), std::minus<>());
    const double size = inner(gained, gained, gained.size());
    const std::vector<double> predicted = times_inverse(gained);
    for (std::size_t row = 0; row < gained.size() && size > 0; ++row) {
      for (std::size_t column = 0; column < gained.size(); ++column) {
        inverse_[row][column] += (step_[row] - predicted[row]) * gained[column] / size;
      }
    }
  }

  std::vector<std::vector<double>> inverse_;
  std::vector<double> step_;
  std::vector<double> shortfall_;
};

/// A station placed on the mesh.
struct Probe {
  const Station* station;
  Vec2 place;  ///< The position in columns, from the first column's centre.
  bool on_mesh;
  Vec2 observed_ms;  ///< The measured wind, on the grid's axes.
  Vec2 input_ms;     ///< The wind put into the first guess, at the tallest station's height.
};

Probe make_probe(const Station& station, const Grid& mesh, const Raster<MeshGround>& ground,
                 double input_height_m) {
  const Vec2 place = mesh.place_of(station.place);
  const bool on_mesh = place.x >= 0 && place.x <= mesh.columns && place.y >= 0 && place.y <= mesh.rows;
  const MeshGround& nearest = ground[{static_cast<int>(std::clamp(place.x, 0.0, mesh.columns - 1.0)),
                                      static_cast<int>(std::clamp(place.y, 0.0, mesh.rows - 1.0))}];
  const Roughness roughness = on_mesh ? nearest.roughness : MeshGround{}.roughness;
  const auto log_law = [&](double height_m) {
    return math::log((height_m + roughness.height_m - roughness.displacement_m) / roughness.length_m);
  };
  const Vec2 observed_ms = turn_to_grid(station.velocity_ms, widen(nearest.north));
  return {&station, place - Vec2{0.5, 0.5}, on_mesh, observed_ms,
          log_law(input_height_m) / log_law(station.height_m) * observed_ms};
}

Raster<Vec2f> inverse_distance_guess(const std::vector<Probe>& probes, const Grid& mesh) {
  return tabulate(mesh.box(), [&](Cell column) {
    Vec2 sum;
    double weights = 0;
    for (const Probe& probe : probes) {
      const double distance_m = length(mesh.centre_of(column) - probe.station->place);
      if (distance_m > probe.station->radius_m) continue;
      const double weight = 1 / std::max(distance_m, 1.0);
      sum = sum + weight * probe.input_ms;
      weights += weight;
    }
    return narrow(1 / weights * sum);
  });
}

/// The x and y components of a wind for each station, interleaved.
using Winds = std::vector<double>;

Vec2 wind_at(const Winds& winds, std::size_t station) { return {winds[2 * station], winds[2 * station + 1]}; }

double fastest(const Winds& winds) {
  double speed_ms = 0;
  for (std::size_t station = 0; 2 * station < winds.size(); ++station)
    speed_ms = std::max(speed_ms, length(wind_at(winds, station)));
  return speed_ms;
}

double fastest(const Raster<Vec2f>& field) {
  double speed_ms = 0;
  for (const Vec2f velocity : field.values()) speed_ms = std::max(speed_ms, length(widen(velocity)));
  return speed_ms;
}

/// The result of one solve from the stations' inputs.
struct Trial {
  Raster<Vec2f> velocity_ms;
  Winds shortfall;  ///< What each station measured, less what the solve gives there.
};

class StationMatcher {
 public:
  StationMatcher(MassConsistentSolver& solver, const WindJob& job)
      : solver_(solver), mesh_(job.inputs.mesh), heights_m_{job.output_height_m} {
    for (const Station& station : job.inputs.stations) {
      const Probe& probe =
          probes_.emplace_back(make_probe(station, mesh_, solver.ground(), job.input_height_m()));
      measured_.insert(measured_.end(), {probe.input_ms.x, probe.input_ms.y});
      if (std::ranges::count(heights_m_, station.height_m) == 0) heights_m_.push_back(station.height_m);
    }
  }

  /// Returns a solve that matches every station, or nothing if no plausible inputs are found that do.
  std::optional<Trial> match_exactly() {
    Broyden broyden(measured_.size());
    Winds inputs = measured_;
    double first_fastest_ms = 0;
    // On a linear problem the method ends within two steps for each unknown, and this allows twice that.
    const int rounds = std::min(max_rounds, 4 * static_cast<int>(measured_.size()) + 20);
    for (int round = 0; round < rounds && fastest(inputs) <= runaway_ms; ++round) {
      Trial trial = solve(inputs);
      if (round == 0) first_fastest_ms = fastest(trial.velocity_ms);
      if (fastest(trial.shortfall) <= matched_ms) {
        const bool is_plausible = fastest(inputs) <= max_input_ratio * fastest(measured_) ||
                                  fastest(trial.velocity_ms) <= max_field_ratio * first_fastest_ms;
        return is_plausible ? std::optional(trial) : std::nullopt;
      }
      std::ranges::transform(inputs, broyden.step(trial.shortfall), inputs.begin(), std::plus<>());
    }
    return std::nullopt;
  }

  /// Minimises the squared misfits by Gauss-Newton steps. No input changes by more than the fastest station's
  /// wind, as larger changes gain little at the stations and reverse the wind between them. The problem is
  /// nearly linear, so one finite-difference Jacobian, at two solves a station, serves all the steps.
  Trial match_nearly() {
    constexpr int steps = 3;
    const double nudge_ms = fastest(measured_) / 2;
    Trial trial = solve(measured_);
    std::vector<Winds> response;
    for (std::size_t component = 0; component < measured_.size(); ++component) {
      Winds nudged = measured_;
      nudged[component] += nudge_ms;
      Winds& column = response.emplace_back(solve(nudged).shortfall);
      for (std::size_t row = 0; row < column.size(); ++row)
        column[row] = (trial.shortfall[row] - column[row]) / nudge_ms;
    }
    Winds changes(measured_.size());
    for (int step = 0; step < steps; ++step) {
      Winds target = trial.shortfall;
      for (std::size_t component = 0; component < changes.size(); ++component) {
        for (std::size_t row = 0; row < target.size(); ++row)
          target[row] += response[component][row] * changes[component];
      }
      changes = fit_within_bound(response, target, fastest(measured_));
      Winds inputs = measured_;
      std::ranges::transform(inputs, changes, inputs.begin(), std::plus<>());
      trial = solve(inputs);
    }
    return trial;
  }

 private:
  Trial solve(const Winds& inputs) {
    for (std::size_t station = 0; station < probes_.size(); ++station)
      probes_[station].input_ms = wind_at(inputs, station);
    std::vector<Raster<Vec2f>> fields = solver_.solve({inverse_distance_guess(probes_, mesh_)}, heights_m_);
    Winds shortfall;
    for (const Probe& probe : probes_) {
      const Raster<Vec2f>& field =
          fields[std::ranges::find(heights_m_, probe.station->height_m) - heights_m_.begin()];
      const Vec2 missing = probe.on_mesh
                               ? probe.observed_ms - interpolate(field.view(), probe.place.x, probe.place.y)
                               : Vec2{};
      shortfall.insert(shortfall.end(), {missing.x, missing.y});
    }
    return {std::move(fields.front()), std::move(shortfall)};
  }

  MassConsistentSolver& solver_;
  const Grid& mesh_;
  std::vector<double> heights_m_;
  std::vector<Probe> probes_;
  Winds measured_;  ///< Each station's own wind, at the height of the inputs.
};

}  // namespace

void require_full_reach(const WindInputs& inputs, const WindSettings& settings) {
  if (inputs.stations.empty()) return;
  for_each_cell(inputs.mesh.box(), [&](Cell column) {
    const Vec2 point = inputs.mesh.centre_of(column);
    if (std::ranges::any_of(inputs.stations, [&](const Station& station) {
          return length(point - station.place) <= station.radius_m;
        }))
      return;
    const InputFile file = settings.stations.value_or(InputFile{});
    throw InputError(concat(file.setting, ": ", file.path, " has no station whose radius reaches x ", point.x,
                            ", y ", point.y, "; widen a radius, or make one -1 for no limit"));
  });
}

void match_stations(MassConsistentSolver& solver, const WindJob& job, WindField& field) {
  StationMatcher matcher(solver, job);
  std::optional<Trial> exact = matcher.match_exactly();
  Trial trial = exact ? std::move(*exact) : matcher.match_nearly();
  field.velocity_ms = std::move(trial.velocity_ms);
  field.statistics = solver.statistics();
  field.statistics.station_misfit_ms = fastest(trial.shortfall);
  field.unmatched.clear();
  for (int station = 0; station < std::ssize(job.inputs.stations); ++station) {
    const double misfit_ms = length(wind_at(trial.shortfall, station));
    if (misfit_ms > matched_ms) field.unmatched.push_back({station, misfit_ms});
  }
}

}  // namespace burnscape

#include "solvers/wind/station_wind.hpp"

#include <numeric>

#include "core/errors.hpp"

namespace burnscape {
namespace {

constexpr double matched_ms = 0.1;
constexpr int most_rounds = 150;
/// An input this strong is fighting another station, or the boundary, and would spoil the field around it.
constexpr double strongest_input_ms = 150;

std::string file_of(const WindSettings& settings) {
  const InputFile file = settings.stations.value_or(InputFile{});
  return file.setting + ": " + file.path;
}

/// Broyden's method for the inputs at which all misfits vanish. The map is nearly linear, so it learns within
/// a few rounds how stations pull on each other; adding the misfit back, as WindNinja does, never does.
class Broyden {
 public:
  explicit Broyden(std::size_t size) : inverse_(size, std::vector<double>(size)) {
    for (std::size_t index = 0; index < size; ++index) inverse_[index][index] = 1;
  }

  /// The next change of the inputs, given what is still to be gained.
  const std::vector<double>& step(const std::vector<double>& shortfall) {
    if (!step_.empty()) learn(shortfall);
    step_ = times_inverse(shortfall);
    shortfall_ = shortfall;
    return step_;
  }

 private:
  static double inner(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  [[nodiscard]] std::vector<double> times_inverse(const std::vector<double>& vector) const {
    std::vector<double> result(vector.size());
    std::ranges::transform(inverse_, result.begin(),
                           [&](const std::vector<double>& row) { return inner(row, vector); });
    return result;
  }

  /// The least change to the inverse that explains the last step's effect.
  void learn(const std::vector<double>& shortfall) {
    std::vector<double> gained(shortfall.size());
    std::ranges::transform(shortfall_, shortfall, gained.begin(), std::minus<>());
    const double size = inner(gained, gained);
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

struct Probe {
  const Station* station;
  Vec2 place;  ///< In columns, from the first column's centre.
  bool on_mesh;
  Vec2 observed_ms;  ///< On the grid's axes.
  Vec2 input_ms;     ///< At the tallest station's height.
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

Raster<Vec2f> spread(const std::vector<Probe>& probes, const Grid& mesh) {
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

}  // namespace

void require_full_reach(const WindInputs& inputs, const WindSettings& settings) {
  if (inputs.stations.empty()) return;
  for_each_cell(inputs.mesh.box(), [&](Cell column) {
    const Vec2 point = inputs.mesh.centre_of(column);
    if (std::ranges::any_of(inputs.stations, [&](const Station& station) {
          return length(point - station.place) <= station.radius_m;
        }))
      return;
    refuse(file_of(settings), " has no station whose radius reaches x ", point.x, ", y ", point.y,
           "; widen a radius, or make one -1 for no limit");
  });
}

MatchedWind match_stations(MassConserver& conserver, const WindJob& job) {
  std::vector<Probe> probes;
  std::vector<double> heights_m{job.output_height_m};
  for (const Station& station : job.inputs.stations) {
    probes.push_back(make_probe(station, job.inputs.mesh, conserver.ground(), job.input_height_m()));
    if (std::ranges::count(heights_m, station.height_m) == 0) heights_m.push_back(station.height_m);
  }
  Broyden broyden(2 * probes.size());
  for (int round = 1;; ++round) {
    std::vector<Raster<Vec2f>> fields = conserver.solve(spread(probes, job.inputs.mesh), heights_m);
    std::vector<double> shortfall;
    std::pair<double, int> worst;
    for (const Probe& probe : probes) {
      const Raster<Vec2f>& field =
          fields[std::ranges::find(heights_m, probe.station->height_m) - heights_m.begin()];
      const Vec2 missing = probe.on_mesh
                               ? probe.observed_ms - interpolate(field.view(), probe.place.x, probe.place.y)
                               : Vec2{};
      shortfall.insert(shortfall.end(), {missing.x, missing.y});
      worst = std::max(worst, {length(missing), probe.station->line});
    }
    if (worst.first <= matched_ms) return {std::move(fields.front()), worst.first};

    const std::vector<double>& step = broyden.step(shortfall);
    bool runs_away = false;
    for (std::size_t index = 0; index < probes.size(); ++index) {
      Vec2& input_ms = probes[index].input_ms;
      input_ms = input_ms + Vec2{step[2 * index], step[2 * index + 1]};
      runs_away = runs_away || length(input_ms) > strongest_input_ms;
    }
    if (runs_away || round == most_rounds) {
      give_up(file_of(job.settings), ":", worst.second, ": after ", counted(round, "round"),
              " the wind at this station is still ", std::round(100 * worst.first) / 100,
              " m/s out. Stations that disagree within a column or two cannot all be met; ",
              "remove one, or use a smaller wind.mesh");
    }
  }
}

}  // namespace burnscape

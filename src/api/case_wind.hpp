#pragma once

#include "api/inputs.hpp"
#include "io/checkpoint/wind_folder_cache.hpp"
#include "run/speedup.hpp"
#include "run/spread_setup.hpp"
#include "run/wind_phase.hpp"
#include "solvers/wind/wind_basis.hpp"

namespace burnscape {

struct FireWind {
  WindSource at_20ft;
  std::function<MeshWind(const Conditions&)> on_mesh;  ///< Empty for a uniform wind.
  WindStatistics statistics;
  std::optional<Speedup> speedup;
  MemoryPlan memory;  ///< Less what reading the wind takes.
};

/// The fields that a case solves or samples, of which the wind in each of its weathers is a sum.
class WindFields {
 public:
  explicit WindFields(const OpenedCase& opened);

  /// For each field; 0 where files give the wind.
  [[nodiscard]] const std::vector<Vec2>& open_winds_ms() const { return open_winds_ms_; }
  [[nodiscard]] int count() const { return static_cast<int>(open_winds_ms_.size()); }
  /// Returns the number of a field among the user's grids or sets of stations.
  [[nodiscard]] int grid_of(int field) const { return grids_[field]; }
  [[nodiscard]] std::vector<WindTerm> terms_of(const Conditions& weather) const;

 private:
  std::optional<WindBasis> basis_;
  std::vector<Vec2> open_winds_ms_;
  std::vector<int> grids_;
};

/// Returns what is left of a rank's memory for fires once it reads a solved wind. Refuses too small a budget.
MemoryPlan memory_beside_wind(const OpenedCase& opened);

/// Wires a case's wind to the solver and the cache that the command line chose. Its calls are collective, and
/// it must outlive the winds that it gives.
class CaseWind {
 public:
  /// Solved patches are kept in `patch_folder`, which all ranks must see.
  CaseWind(const Invocation& call, const OpenedCase& opened, const std::filesystem::path& patch_folder,
           std::uint64_t case_id);
  CaseWind(const CaseWind&) = delete;
  CaseWind& operator=(const CaseWind&) = delete;

  /// At the case's output height.
  [[nodiscard]] MeshWind everywhere();
  /// With a `reach`, in cells, only so far from where fires start.
  [[nodiscard]] FireWind for_fires(std::optional<int> reach);

 private:
  MeshWind solve(double height_m, std::optional<int> reach);
  /// Returns the speed of a weather's own wind, or of its fastest station.
  [[nodiscard]] double speed_of(const Conditions& weather) const;
  /// Returns a solved wind as it blows in one weather.
  [[nodiscard]] MeshWind under(MeshWind wind, const Conditions& weather) const;
  [[nodiscard]] std::vector<WeatherWind> sample_winds() const;

  const Invocation& call_;
  const OpenedCase& opened_;
  WindFields fields_;
  std::uint64_t case_id_;
  WindFolderCache patches_;
  std::optional<WindFolderCache> cache_;
};

}  // namespace burnscape

#pragma once

#include "cli/opened_case.hpp"
#include "io/output/wind_folder_cache.hpp"
#include "run/wind_phase.hpp"
#include "solvers/wind/wind_basis.hpp"

namespace burnscape {

struct FireWind {
  ScenarioWind at_20ft;
  std::function<MeshWind(const Scenario&)> on_mesh;  ///< Empty for a uniform wind.
  WindStatistics statistics;
  MemoryPlan memory;  ///< Less what reading the wind takes.
};

WindBasis wind_basis_of(const OpenedCase& opened);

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

  const Invocation& call_;
  const OpenedCase& opened_;
  WindBasis basis_;
  std::uint64_t case_id_;
  WindFolderCache patches_;
  std::optional<WindFolderCache> cache_;
};

}  // namespace burnscape

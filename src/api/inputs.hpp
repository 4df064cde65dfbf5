#pragma once

#include "api/case_fires.hpp"
#include "cli/invocation.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/input_watch.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "io/weather/wind_grids.hpp"
#include "model/wind_inputs.hpp"
#include "plan/patch_layout.hpp"
#include "run/landscape_scan.hpp"

namespace burnscape {

/// A case that has been validated from its keys down to its last cell.
struct OpenedCase {
  Purpose purpose = Purpose::run;
  Case settings;  ///< With the defaults that depend on the landscape filled in.
  InputWatch inputs;
  std::unique_ptr<RasterLandscape> landscape;
  ScenarioTable scenarios;
  CaseFires fires;         ///< Only for Purpose::run.
  WindInputs wind_inputs;  ///< The whole mesh, and the first of the sets of stations.
  /// The sets of stations that the case meets, by their numbers.
  std::map<int, std::vector<Station>> stations;
  std::map<int, WindRasters>
      wind_rasters;  ///< Those of the user's winds that the case meets, by their numbers.
  std::shared_ptr<const LocalSources> local;
  std::uint64_t raster_digest = 0;  ///< Of both of those.
  PatchLayout patches{{}, 1, 0};    ///< Of no columns where no mesh is needed.
  LandscapeScan scan;
  MemoryPlan memory;  ///< Less what the case itself holds.

  /// Sets memory aside for the whole run. The other two go into the message if that leaves too little.
  void hold(std::size_t bytes, const std::string& what, const std::string& otherwise);

  /// Visits each period of each scenario; but for any command other than a run, just the weather at the
  /// start.
  void for_each_weather(const std::function<void(const Conditions&)>& visit) const;
  /// Of a scenario, as that visits it.
  [[nodiscard]] Conditions first_weather(int scenario = 0) const;
  /// The wind of one of the fields that are solved, from the user's rasters.
  [[nodiscard]] WindGrids open_wind_grids(int number) const { return {wind_rasters.at(number), grid()}; }

  [[nodiscard]] const Grid& grid() const { return landscape->grid(); }
  [[nodiscard]] bool has_mesh() const { return !wind_inputs.mesh.box().empty(); }
};

/// Collective. With no purpose given, the case's own keys decide it. `adjust` may change the settings as
/// read.
OpenedCase open_case(const Invocation& call, std::optional<Purpose> purpose,
                     const std::function<void(Case&)>& adjust = {});

}  // namespace burnscape

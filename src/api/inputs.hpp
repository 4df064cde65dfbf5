#pragma once

#include "api/case_exposure.hpp"
#include "api/case_fires.hpp"
#include "api/case_wind.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/input_watch.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "model/observed_fire.hpp"
#include "model/sun.hpp"

namespace burnscape {

/// A LoadedCase is a case whose keys are valid for a purpose, and whose rasters have not been opened.
struct LoadedCase {
  std::string path;
  Purpose purpose = Purpose::run;
  Case settings;
  bool is_alternative = false;  ///< It is compared with a base, and burns the base's fires, so it plans none.
};

/// A KeptLandscape is an open landscape that serves one case after another, on one rank.
struct KeptLandscape {
  std::shared_ptr<const RasterLandscape> cells;
  std::optional<LandscapeScan> scan;  ///< The first case fills this in.
};

/// A KeptWind lets a case take the solved wind of the case before it. By default it keeps nothing.
struct KeptWind {
  std::shared_ptr<WindCache> patches;  ///< These belong to this very wind, and may be none yet.
  bool is_solved = false;              ///< An earlier case has solved them.
  /// If this is set, the wind is solved over it.
  std::shared_ptr<const LandscapeSource> ground;
  std::uint64_t ground_digest = 0;  ///< This is 0 unless that ground differs from the case's.
};

/// Inputs are a case that has been validated down to its last cell, with the defaults that depend on the
/// landscape filled in. Only `open_inputs` changes them. Any number of operations may use them, but one at a
/// time, since the fire plan keeps a cursor.
struct Inputs : LoadedCase {
  MemoryPlan memory;  ///< This is the rank's budget, less what the inputs hold.
  InputWatch watch;
  std::shared_ptr<const RasterLandscape> landscape;
  KeptWind kept_wind;
  ScenarioTable scenarios;
  std::shared_ptr<const Seasons> seasons;  ///< This is null except in a run under `history`.
  std::shared_ptr<const LocalSources> local;
  CaseWind wind;
  LandscapeScan scan;
  CaseFires fires;                          ///< There are fires only for Purpose::run.
  std::unique_ptr<CaseExposure> exposure;   ///< This is null without values and areas.
  std::vector<std::int64_t> treated_cells;  ///< The number that each treatment changed.
  ObservedFire observed;                    ///< Only the root has the fire of `output.observed`.
  /// This fingerprints the rasters of moisture, formulas and wind, the observed fire and the sun's path.
  std::uint64_t raster_digest = 0;

  [[nodiscard]] const Grid& grid() const { return landscape->grid(); }
  [[nodiscard]] std::uint64_t weight_of(const FireRecord& fire) const {
    return fires.is_weighted() ? scenarios.weight(fire.scenario()) : 1;
  }
  /// Visits the weather of each period of each scenario; outside a run, only the weather at the start.
  void for_each_weather(const std::function<void(const Conditions&)>& visit) const;
  /// Returns the weather of a scenario's first period; outside a run, the weather at its start; under
  /// `history`, a typical one.
  [[nodiscard]] Conditions first_weather(int scenario = 0) const;
  /// Throws if the landscape does not say where it is.
  [[nodiscard]] SunPath sun_path() const;
  /// Throws unless the inputs were opened for this purpose.
  void require_purpose(Purpose needed) const;
};

/// Returns a watch on the files that are read a tile at a time. All others are read whole, at the start.
InputWatch watch_inputs(const Case& settings);
/// Does the work of `open_inputs` on a landscape that is open already, or without one if `kept.cells` is
/// null.
Inputs open_inputs_on(KeptLandscape& kept, Context& context, LoadedCase loaded, bool note_layers);

/// Sets memory aside for the whole run, and throws if too little is left. The message names `what` takes the
/// memory, and what to use `otherwise`.
void hold_memory(MemoryPlan& memory, std::size_t bytes, const std::string& what,
                 const std::string& otherwise);

/// Opens the rasters of moisture and the formulas' layers, and compiles the formulas. Returns null if the
/// case has none. It records in the weather whether any raster has a band for each period.
std::shared_ptr<const LocalSources> open_local_sources(Case& settings, const Grid& grid, MemoryPlan& memory);
/// Collective. Validates those rasters in the bands that the case uses, and returns their fingerprint.
std::uint64_t scan_local_sources(Context& context, const Inputs& inputs);
/// Under the Canadian system, works out the stream's codes, and refuses a weather that lacks any.
void open_fire_codes(Inputs& inputs, Observer& observer);
/// Adds `weather.conditioning` to the local sources, once the landscape has been scanned.
void open_conditioning(Inputs& inputs, Observer& observer);
/// Collective. Reads `output.observed`, once the fires are known.
void open_observed(Context& context, Inputs& inputs);

}  // namespace burnscape

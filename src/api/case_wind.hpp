#pragma once

#include "api/context.hpp"
#include "base/hash.hpp"
#include "io/weather/atm_index.hpp"
#include "run/wind_phase.hpp"

namespace burnscape {

struct Inputs;

/// A CaseWind says what a case's wind starts from: an open wind, weather stations, or the user's grids. A few
/// fields are solved or sampled from that, and the wind of each weather is a weighted sum of those fields.
/// `choose_wind` sets the functions, so that no other code need ask which kind of wind it has.
struct CaseWind {
  Grid mesh;  ///< The mesh is empty if fires take a uniform wind.
  PatchLayout patches{{}, 1, 0};
  /// These two hold the sets of stations and the grids that some weather uses, by `Conditions::wind_grid`.
  std::map<int, std::vector<Station>> stations;
  std::map<int, WindRasters> rasters;
  std::vector<FieldRecipe> fields;    ///< Their open winds are 0 where files give the wind.
  std::optional<int> exposure_field;  ///< Set under `wind.lee`.
  /// Readers keep so many fields in memory. A wind is the sum of two, and threads may read different winds.
  int most_cached_fields = 4;
  /// They keep so many patches of each. Four meet at a corner, and threads may be at different corners.
  std::int64_t most_cached_patches = 6;

  std::function<std::vector<WindTerm>(const Conditions&)> terms_of;
  std::function<std::vector<WindTerm>(const Conditions&)> slope_terms_of;  ///< Empty without `wind.diurnal`.
  /// Samples the user's grids for a field. It is empty for the other kinds.
  std::function<GivenWind(const Grid& mesh, int field)> sample_given;
  /// Returns the speed against which the terrain's speed-up is measured. It is empty for the user's grids.
  std::function<double(const Conditions&)> speed_of;
  /// Returns a number that weathers share if the terrain speeds their winds up alike.
  std::function<int(const Conditions&)> speedup_class_of;
  /// This 20 ft wind needs no solve. It is exact without a mesh, and otherwise good for a pilot.
  WindSource unsolved;

  void add_stations_to(Digest& digest) const;
  [[nodiscard]] bool has_mesh() const { return !mesh.box().empty(); }
  [[nodiscard]] bool is_from_files() const { return !stations.empty() || !rasters.empty(); }
  [[nodiscard]] int field_count() const { return static_cast<int>(fields.size()); }
  [[nodiscard]] std::int64_t cached_patches() const {
    return std::min(field_count(), most_cached_fields) *
           std::min(patches.patches().area(), most_cached_patches);
  }
  /// Returns the memory that a rank needs to read the solved fields.
  [[nodiscard]] std::size_t reading_bytes() const { return blend_bytes(patches, cached_patches()); }
};

/// Opens the wind's files, and chooses its kind and its mesh. As a step of `open_inputs`, it adds the grids
/// to the inputs' watch, and fills in the settings that the files decide.
CaseWind choose_wind(Inputs& inputs, Observer& observer);

/// Collective. Validates the stations or grids on each patch that has land. Returns the grids' fingerprint.
std::uint64_t scan_wind_files(Context& context, const Inputs& inputs);

}  // namespace burnscape

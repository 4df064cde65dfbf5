#pragma once

/// The settings of a case, in SI units. docs/case-file.md describes the key behind each member. A member
/// named `setting` is the place of its section in the case file, such as "case.yaml:9: wind", to begin
/// messages.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/calendar.hpp"
#include "base/units.hpp"
#include "model/fbp_fuels.hpp"
#include "model/formulas.hpp"
#include "model/fuel_models.hpp"
#include "model/history.hpp"
#include "model/risk_settings.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// Raise this whenever a change to the arithmetic can change a count. Solved winds of another version are not
/// reused, and a run's summary names every version that burned its fires.
inline constexpr int numerics_version = 3;

enum class North { geographic, grid };

/// The layers of a landscape, in the order of the bands of a stacked file.
enum class Layer { elevation, slope, aspect, fuel, cover, height, base_height, bulk_density };
inline constexpr std::size_t layer_count = 8;
inline constexpr std::array<const char*, layer_count> layer_names{
    "elevation",          "slope", "aspect", "fuel", "canopy_cover", "canopy_height", "canopy_base_height",
    "canopy_bulk_density"};

/// An array with one value for each layer.
template <class Value>
struct PerLayer : std::array<Value, layer_count> {
  Value& operator()(Layer layer) { return (*this)[static_cast<std::size_t>(layer)]; }
  const Value& operator()(Layer layer) const { return (*this)[static_cast<std::size_t>(layer)]; }
};

/// An Encoding says what a layer's stored numbers mean, where a factor cannot convert them.
enum class Encoding {
  plain,
  slope_percent,
  aspect_grass_classes,  ///< 1 is east, and each further class 15 degrees anticlockwise; 25 is flat.
  aspect_grass_degrees,  ///< Anticlockwise from east.
  cover_classes,         ///< FARSITE's classes of canopy cover, 1 to 4.
};

struct LayerUnit {
  double scale = 1;  ///< The factor that gives metres, degrees, percent or kg/m3.
  Encoding encoding = Encoding::plain;

  friend bool operator==(const LayerUnit&, const LayerUnit&) = default;
};

/// The source of one layer: a raster or a constant.
struct LayerSettings {
  InputFile file;  ///< The path is empty for a constant.
  double constant = 0;
  std::optional<LayerUnit> unit;  ///< If the case states none, opening the landscape fills it in.
};

enum class FuelMapKind { none, corine, corine_index, file };

struct FuelMapSettings {
  FuelMapKind kind = FuelMapKind::none;
  InputFile file;
};

struct LandscapeSettings {
  bool is_fbp = false;  ///< The fuels are those of the Canadian system, and not Rothermel's.
  std::optional<InputFile> stack;
  PerLayer<std::optional<LayerSettings>> layers{};
  std::optional<North> aspect_north;
  FuelMapSettings fuel_map;
  std::optional<InputFile> custom_fuels_file;
  std::vector<FuelModel> custom_fuels;
  std::optional<InputFile> barriers;
  std::vector<Treatment> treatments;
  std::optional<double> resolution_m;
  std::string crs;                 ///< The projection to work in, or empty for the grid's own.
  std::vector<int> formula_codes;  ///< The fuel code of each of `FireSettings::formulas`, in order.
  std::string setting;
};

enum class WindModel { terrain, uniform, grids };
enum class WindConventions { standard, windninja };
enum class Vegetation { from_landscape, grass, brush, trees };

/// The user's own wind: an .atm index, or a raster of speed and one of direction.
struct WindGridFiles {
  std::optional<InputFile> index;
  InputFile speed;
  InputFile from;
  double speed_unit_ms = 1;
};

struct WindSettings {
  WindModel model = WindModel::terrain;
  WindConventions conventions = WindConventions::standard;
  std::optional<double> mesh_m;
  double patch_m = 50e3;
  Vegetation vegetation = Vegetation::from_landscape;
  double output_height_m = units::standard_wind_height;
  double tolerance = 1e-3;
  double stability = 1;
  std::optional<double> max_speedup;  ///< The cap on a column's wind, as a multiple of the weather's.
  bool diurnal = false;
  bool lee = false;
  bool superpose = false;  ///< Even a case's only wind is a sum of the solves that serve all winds.
  std::optional<InputFile> stations;
  std::optional<WindGridFiles> grids;
  std::string setting;
};

struct IgnitionsEvery {
  int cells = 1;
};
struct IgnitionGrid {
  int columns = 1;
  int rows = 1;
};
struct IgnitionFile {
  InputFile file;
  bool together = false;
};

/// Random fires: a fixed number, or in each of several seasons a Poisson number, or as many as `history`
/// brings.
struct RandomIgnitions {
  std::int64_t fires = 0;
  std::int64_t seasons = 0;
  double fires_per_season = 0;
  std::optional<InputFile> density;
};

struct IgnitionSettings {
  std::variant<std::monostate, IgnitionsEvery, IgnitionGrid, IgnitionFile, RandomIgnitions> pattern;
  std::string setting;
  std::optional<std::int64_t> only;  ///< The id of the one fire to burn.
};

enum class FireMethod { travel_time, automaton, level_set };

/// Which cells the automaton's kernels visit: all, those in the front's bounding box, or the front's own.
enum class AutomatonMapping { grid, box, front };

struct AutomatonSettings {
  AutomatonMapping mapping = AutomatonMapping::front;
  int neighbours = 24;
  double jitter = 0.5;   ///< How far a cell's source may lie from its centre, in cells.
  int batch_size = 196;  ///< The number of fires that burn together and share time steps.
  double step = 0.5;     ///< How far the fastest head moves in one step, in cells.
};

struct FireSettings {
  FireMethod method = FireMethod::travel_time;
  AutomatonSettings automaton;
  FireConventions conventions = FireConventions::flammap;
  std::optional<CrownMethod> crown;  ///< Unset until the landscape's layers are known.
  double spot_probability = 0;
  double spot_delay_s = 0;
  bool accelerates = false;
  std::map<int, double> rate_factors;      ///< The factor on each fuel model's surface rate.
  std::optional<double> all_rates_factor;  ///< A further factor on those rates, and on those of formulas.
  std::vector<SpreadFormula> formulas;
  std::vector<FormulaLayer> layers;  ///< Under the Canadian system, these are the rasters of `fire.fbp`.
  FbpStand stand;
  Containment containment;
  std::string setting;
};

/// A fire has at most this many isochrones if the case states no interval.
inline constexpr int usual_isochrones = 24;

struct OutputSettings {
  bool arrival_time = false;
  bool lists_fires = true;
  std::vector<double> flame_breaks_m;  ///< The limits of the classes, rising; empty for no flame lengths.
  std::vector<double> intensity_breaks_w_m;  ///< Likewise for fireline intensity.
  std::optional<InputFile> assets;
  double asset_reach_m = 0;
  std::vector<ValueSettings> values;  ///< Under `value_table`, these are made from it.
  std::optional<ValueTable> value_table;
  std::optional<InputFile> districts;  ///< The key is `areas`.
  bool perimeters = false;
  double min_perimeter_m2 = 0;
  bool us_units = false;
  std::string title;
  std::optional<InputFile> observed;
  std::optional<double> target_error;  ///< The relative error at which to stop, as a fraction.
  std::optional<double> isochrone_s;   ///< The interval, or 0 for none. See `Case::isochrone_s`.
  std::vector<double> times_s;         ///< The rising times by which an ensemble's probability is mapped.
  std::vector<double> percentiles;     ///< The percentiles of an ensemble's arrival times to map.
  std::string setting;
};

/// Maps each dotted key that a case file gives to its place, such as "case.yaml:9: wind.mesh".
using GivenKeys = std::map<std::string, std::string>;

/// A Case holds every setting that decides a result. io/case declares the key of each member.
struct Case {
  LandscapeSettings landscape;
  North north = North::geographic;
  std::uint64_t seed = 1;
  Weather weather;
  WindSettings wind;
  IgnitionSettings ignitions;
  FireSettings fire;
  OutputSettings output;
  History history;
  GivenKeys given_keys;

  /// Returns whether each fire has days of its own.
  [[nodiscard]] bool has_courses() const { return history.is_on || history.days; }
  /// Returns the height above the vegetation at which the behaviour model takes its wind.
  [[nodiscard]] double fire_wind_height_m() const {
    return landscape.is_fbp ? 10 : units::standard_wind_height;
  }
  /// Returns the highest probability of an ember in any weather.
  [[nodiscard]] double spot_probability() const {
    return std::max(fire.spot_probability, history.spot_probability());
  }
  [[nodiscard]] bool keeps_arrivals() const {
    return output.arrival_time || output.isochrone_s > 0 || output.observed || weather.ensemble;
  }
  /// Returns the interval between isochrones, or 0 for none. By default they come with arrival times.
  [[nodiscard]] double isochrone_s() const {
    return output.isochrone_s.value_or(keeps_arrivals() ? usual_isochrone_s() : 0);
  }
  [[nodiscard]] double usual_isochrone_s() const {
    return has_courses() ? units::day : round_interval_s(weather.longest_duration_s(), usual_isochrones);
  }
};

}  // namespace burnscape

#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include "base/geometry.hpp"
#include "base/input_file.hpp"
#include "base/units.hpp"
#include "model/case_clock.hpp"
#include "model/fuel_models.hpp"

namespace burnscape {

/// Marks a moisture that a scenario or a stream does not state, and that the case's own keys or files supply.
inline constexpr double inherited = -1;
inline constexpr Moisture inherited_moisture{inherited, inherited, inherited, inherited, inherited};

inline constexpr double coldest_c = -70;
inline constexpr double hottest_c = 65;

constexpr double celsius_of(double fahrenheit) { return (fahrenheit - 32) / 1.8; }

/// An AirState holds the temperature and relative humidity.
struct AirState {
  std::optional<double> temperature_c;
  std::optional<double> humidity_pct;

  friend auto operator<=>(const AirState&, const AirState&) = default;
};

/// FireCodes are the state of the fuels under the Canadian system. Each may be `inherited`.
struct FireCodes {
  double ffmc = inherited;
  double bui = inherited;
  double day_of_year = inherited;  ///< It decides the foliar moisture.
  double curing = inherited;       ///< These two take the place of those in the case's FbpStand.
  double green_up = inherited;

  /// Returns these codes, with those of `base` in place of any that are inherited.
  [[nodiscard]] FireCodes over(FireCodes base) const {
    for (const auto member : {&FireCodes::ffmc, &FireCodes::bui, &FireCodes::day_of_year, &FireCodes::curing,
                              &FireCodes::green_up}) {
      if (this->*member != inherited) base.*member = this->*member;
    }
    return base;
  }
  friend auto operator<=>(const FireCodes&, const FireCodes&) = default;
};

/// StartingCodes are the case's `weather.codes`.
struct StartingCodes {
  std::optional<double> ffmc;
  std::optional<double> bui;
  std::optional<double> dmc;
  std::optional<double> dc;
  double noon_s = 12 * units::hour;  ///< The time on the case's clock at which the daily codes advance.

  [[nodiscard]] FireCodes codes() const;
};

/// A Perturbation is how the weather of one member of an ensemble, or of one fire under `weather.vary`,
/// differs from the stated weather, for the whole duration.
struct Perturbation {
  double speed_factor = 1;
  double turn_deg = 0;  ///< Clockwise.
  double dead_moisture_factor = 1;

  friend auto operator<=>(const Perturbation&, const Perturbation&) = default;
};

/// Conditions are the weather at one time. Wind, moisture and fire behaviour follow from them and the cell,
/// so all fires in equal Conditions can share their links.
struct Conditions {
  double wind_speed_ms = 0;
  double wind_from_deg = 0;
  Moisture moisture = inherited_moisture;
  Perturbation perturbation;
  AirState air;
  int wind_grid = 0;  ///< The number of the wind grid or set of station reports, as in `WindSeries::grids`.
  int band = 0;       ///< The band to read from layers that have one for each period.
  /// The time on the case's clock, if slope winds or the fuels' moisture depend on it, and otherwise 0.
  double time_s = 0;
  double cloud_cover = 0;  ///< A fraction. It is set only for slope winds.
  /// If this is not null, it takes the place of the case's moistures, whether table or rasters.
  const MoistureTable* moisture_table = nullptr;
  FireCodes codes;

  friend auto operator<=>(const Conditions&, const Conditions&) = default;
};

/// A Scenario is one weather that fires may burn in: a row of the user's table, or a member of an ensemble. A
/// stream replaces its wind and moisture with those of each hour.
struct Scenario {
  double weight = 1;  ///< Its likelihood, relative to the other scenarios of its zone.
  double wind_speed_ms = 0;
  double wind_from_deg = 0;
  double duration_s = 0;
  Moisture moisture = inherited_moisture;
  int zone = 0;
  std::optional<double> start_s;  ///< A timestamp on the case's clock.
  Perturbation perturbation;
  FireCodes codes;

  friend bool operator==(const Scenario&, const Scenario&) = default;
};

/// A Timetable holds the time at which each row of a weather file begins. A row lasts until the next.
struct Timetable {
  /// A Gap is a span in which the file marks a value as missing, and which is too long to interpolate.
  struct Gap {
    double begin_s = 0;
    double end_s = 0;
    int line = 0;
    std::string quantity;
  };

  InputFile file;
  std::vector<double> timestamps_s;  ///< In rising order.
  std::vector<int> lines;            ///< Each row's line in the file, for messages.
  std::vector<Gap> gaps;

  /// Returns the row that holds at a time, which is the first for any time before it.
  [[nodiscard]] int row_at(double timestamp_s) const {
    return static_cast<int>(std::upper_bound(timestamps_s.begin() + 1, timestamps_s.end(), timestamp_s) -
                            timestamps_s.begin()) -
           1;
  }
  /// Returns when the last row ends. It lasts as long as the row before it, or an hour if it is the only one.
  [[nodiscard]] double end_s() const {
    return timestamps_s.back() +
           (timestamps_s.size() > 1 ? timestamps_s.back() - timestamps_s.rbegin()[1] : units::hour);
  }
};

/// A StreamRow is the weather from one time of a stream.
struct StreamRow {
  double wind_speed_ms = 0;
  double wind_from_deg = 0;
  Moisture moisture = inherited_moisture;
  AirState air;
  std::optional<double> rain_cm;      ///< The rain until the next row.
  std::optional<double> cloud_cover;  ///< A fraction.
  FireCodes codes;
};

/// A WeatherStream is weather over time, as read from a .wxs or a table. All rows state the same quantities,
/// except that any may lack its rain or its cloud cover.
struct WeatherStream : Timetable {
  std::vector<StreamRow> rows;
  bool has_wind = true;
  std::optional<double> wind_height_m;  ///< Set if the file states it.
  /// The custom of the file's format, used if the case states none.
  std::optional<double> usual_wind_height_m;
  std::optional<double> elevation_m;  ///< The station's, if the file states it.
  std::vector<Gap> air_gaps;          ///< The gaps in temperature and humidity, which are not among `gaps`.
};

/// A WindSeries says which of the user's wind grids, or which set of station reports, holds from each time.
struct WindSeries : Timetable {
  std::vector<int> grids;
};

/// A BurnPeriod is the part of each day in which fires spread, in seconds since midnight. It runs over
/// midnight if it ends before it begins.
struct BurnPeriod {
  double begin_s = 0;
  double end_s = 0;
};

/// Conditioning says how dead fuel moistures follow from a station's weather.
struct Conditioning {
  bool is_on = false;
  std::optional<WeatherStream> stream;  ///< Set if the weather is not that in which the fires burn.
  std::optional<double> start_s;        ///< When the sticks start, if not at the stream's first row.
  std::optional<double> end_s;          ///< If this is set, the moistures of this time are held throughout.

  [[nodiscard]] bool is_hourly() const { return is_on && !end_s; }
};

/// WeatherSpreads are the standard deviations of Perturbations: of the turn, and of the logarithms of the two
/// factors.
struct WeatherSpreads {
  double speed = 0;
  double turn_deg = 0;
  double dead_moisture = 0;
};

/// An Ensemble burns one incident under several Perturbations of its forecast.
struct Ensemble : WeatherSpreads {
  int members = 0;
};

/// Weather is the case's `weather` section, with its tables read.
struct Weather {
  double wind_speed_ms = 0;
  double wind_from_deg = 0;
  double wind_height_m = units::standard_wind_height;
  MoistureTable moisture;
  std::optional<InputFile> moisture_file;
  std::array<std::optional<InputFile>, moisture_members.size()> moisture_rasters;
  double foliar_moisture = 1;  ///< A fraction.
  std::optional<StartingCodes> codes;
  std::optional<double> date_s;  ///< The day whose foliar moisture holds, where there is no start.
  /// Under the Canadian system, foliar moisture follows the date at this latitude and longitude, if this is
  /// set.
  std::optional<Vec2> foliage_place;
  AirState air;
  double duration_s = 0;
  std::optional<InputFile> scenario_file;
  std::vector<Scenario> scenarios;  ///< The rows of `scenario_file`, or the ensemble's members.
  std::optional<InputFile> zones;
  CaseClock clock;
  std::optional<double> start_s;
  std::optional<WeatherStream> stream;
  std::optional<WindSeries> wind_series;
  std::optional<BurnPeriod> burn_period;
  /// These take the place of `burn_period`. Their times are timestamps, in order, and do not overlap.
  std::vector<BurnPeriod> dated_burn_periods;
  Conditioning conditioning;
  std::optional<double> station_elevation_m;
  double cloud_cover = 0;        ///< A fraction, for rows that state none.
  bool has_slope_winds = false;  ///< This repeats `WindSettings::diurnal`.
  std::optional<Ensemble> ensemble;
  std::optional<WeatherSpreads> vary;
  bool has_bands = false;  ///< Some layer has a band for each row of the stream or, without one, of the .atm.

  [[nodiscard]] bool changes() const { return stream || wind_series || has_burn_periods(); }
  [[nodiscard]] bool has_burn_periods() const { return burn_period || !dated_burn_periods.empty(); }
  [[nodiscard]] bool needs_sun() const { return conditioning.is_on || has_slope_winds; }
  /// Returns whether each hour is a period of its own, even if the stream's rows are alike.
  [[nodiscard]] bool follows_clock() const { return stream && (conditioning.is_hourly() || has_slope_winds); }
  /// Returns the stream from which fuels are conditioned. There must be one.
  [[nodiscard]] const WeatherStream& conditioning_stream() const {
    if (conditioning.stream) return *conditioning.stream;
    if (stream) return *stream;
    throw std::logic_error("there is no stream to condition fuels from");
  }
  [[nodiscard]] double longest_duration_s() const {
    return scenarios.empty() ? duration_s : std::ranges::max(scenarios, {}, &Scenario::duration_s).duration_s;
  }

  /// Returns the scenario that the case's own keys describe.
  [[nodiscard]] Scenario own_scenario() const {
    return {.wind_speed_ms = wind_speed_ms,
            .wind_from_deg = wind_from_deg,
            .duration_s = duration_s,
            .start_s = start_s};
  }
};

}  // namespace burnscape

#pragma once

#include <map>

#include "model/weather.hpp"
#include "solvers/wind/wind_basis.hpp"

namespace burnscape {

/// A DiurnalBasis expresses the wind of any hour as a sum of a few solves, which is possible because a solve
/// is linear in its first guess. docs/validation.md gives the error.
///
/// The weather's wind blends pairs of solves: one in neutral air, one in unstable air, and one in stable air
/// for each of three wind speeds. Drainage is solved for the same three speeds, and the slope winds of
/// daytime for some hours of one day in each month. Each is scaled for an hour's own cloud and temperature.
class DiurnalBasis {
 public:
  /// `ground` is typical of the landscape. If `is_steady`, all weathers have the time of `first`.
  DiurnalBasis(const SunPath& sun, const Conditions& first, bool is_steady, double wind_height_m,
               Roughness ground);

  /// Adds the solves that a weather needs or, with `at_any_speed`, that it could need under a perturbation.
  void include(const Conditions& now, bool at_any_speed);
  [[nodiscard]] const std::vector<FieldRecipe>& solves() const { return solves_; }
  /// These return the weather's wind and the slope winds, for a weather that has been included.
  [[nodiscard]] std::vector<WindTerm> wind_terms_of(const Conditions& now) const;
  [[nodiscard]] std::vector<WindTerm> slope_terms_of(const Conditions& now) const;

  [[nodiscard]] SurfaceWeather surface_weather_of(const Conditions& now) const;

 private:
  /// An Anchor is a state of the air that is solved.
  struct Anchor {
    double time_s;  ///< Infinity stands for any high sun, and minus infinity for the night.
    double speed_ms;

    friend auto operator<=>(const Anchor&, const Anchor&) = default;
  };
  /// A Blend holds each anchor's share in a weather.
  using Blend = std::map<Anchor, double>;

  /// Neutral air takes what these shares leave.
  [[nodiscard]] Blend stability_blend(const SurfaceWeather& weather) const;
  [[nodiscard]] Blend slope_blend(double time_s, double speed_ms) const;
  [[nodiscard]] Blend daytime_blend(double time_s) const;
  /// Adds the night's anchors for a wind speed to a blend, with shares that add up to `share`.
  static void add_night(Blend& blend, double speed_ms, double share);

  [[nodiscard]] SurfaceWeather weather_at(Anchor anchor) const;
  [[nodiscard]] SurfaceLayer on_flat_ground(const SurfaceWeather& weather) const;
  /// Returns how much faster the wind aloft is than in neutral air, as a share of the latter.
  [[nodiscard]] double shear_of(const SurfaceWeather& weather) const;

  SunPath sun_;
  double first_s_;
  bool is_steady_;
  double wind_height_m_;
  Roughness ground_;
  WindBasis neutral_{std::nullopt};
  std::vector<FieldRecipe> solves_;
  std::map<Anchor, int> pairs_;  ///< The first field of each anchor's pair.
  std::map<Anchor, int> slope_flows_;
};

}  // namespace burnscape

#pragma once

#include <array>
#include <compare>
#include <map>
#include <span>

namespace burnscape {

/// FireConventions say which program to follow where FlamMap and Behave differ.
enum class FireConventions { flammap, behave };

/// How surface and crown fire are joined: as by Finney 1998 (FlamMap), or by Scott and Reinhardt 2001
/// (Behave).
enum class CrownMethod { none, finney, scott_reinhardt };

/// A FuelModel describes surface fuel, in the units in which Rothermel's equations were fitted.
struct FuelModel {
  int number = 0;
  double dead_1h_lb_ft2 = 0;
  double dead_10h_lb_ft2 = 0;
  double dead_100h_lb_ft2 = 0;
  double herb_lb_ft2 = 0;
  double woody_lb_ft2 = 0;
  double dead_1h_sav_per_ft = 0;  ///< SAV is the ratio of surface area to volume.
  double herb_sav_per_ft = 0;
  double woody_sav_per_ft = 0;
  double depth_ft = 0;
  double dead_extinction = 0;  ///< Moisture of extinction, as a fraction.
  double dead_heat_btu_lb = 0;
  double live_heat_btu_lb = 0;
  bool dynamic = false;  ///< In a dynamic model, herbs cure and become dead fuel as they dry.
  friend bool operator==(const FuelModel&, const FuelModel&) = default;
};

inline constexpr int highest_fuel_number = 256;
/// Cells whose fuel code has a formula are numbered from here, in the order of the formulas.
inline constexpr int first_formula_fuel = highest_fuel_number + 1;
inline constexpr int max_formulas = 127;
/// The Canadian fuel types are numbered from here; see fbp_fuels.hpp.
inline constexpr int first_fbp_fuel = first_formula_fuel + max_formulas;
inline constexpr int fuel_numbers = first_fbp_fuel + 23 * 128;

/// Returns Anderson's 13 models and Scott and Burgan's 40, in order of number.
std::span<const FuelModel> standard_fuel_models(FireConventions conventions);

/// Returns the custom or standard model with a number, or null if there is none.
const FuelModel* find_fuel_model(int number, FireConventions conventions,
                                 std::span<const FuelModel> custom = {});

/// Returns whether a code is that of urban land, snow, crops, water or bare ground.
constexpr bool is_non_burnable(int number) { return number == 0 || (number >= 90 && number <= 99); }

/// Moisture holds the water content of each class of fuel, as a fraction of dry weight.
struct Moisture {
  double dead_1h = 0;
  double dead_10h = 0;
  double dead_100h = 0;
  double live_herb = 0;
  double live_woody = 0;

  friend auto operator<=>(const Moisture&, const Moisture&) = default;
};

/// BySize holds a value for each size class of dead fuel.
template <class Real>
struct BySize {
  Real dead_1h{};
  Real dead_10h{};
  Real dead_100h{};
};

inline constexpr std::array moisture_members{&Moisture::dead_1h, &Moisture::dead_10h, &Moisture::dead_100h,
                                             &Moisture::live_herb, &Moisture::live_woody};

/// A MoistureTable holds moistures by fuel model. As in an .fms file, model 0 stands for all that are not
/// listed.
using MoistureTable = std::map<int, Moisture>;

}  // namespace burnscape

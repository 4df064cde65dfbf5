#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/portable.hpp"
#include "model/fuel_models.hpp"

/// The fuel types of the Canadian Fire Behaviour Prediction (FBP) system, and their numbers in a LandCell.
namespace burnscape {

/// The last four stand for one of two types, by the time of year.
enum class FbpType {
  none,
  c1,
  c2,
  c3,
  c4,
  c5,
  c6,
  c7,
  d1,
  d2,
  m1,
  m2,
  m3,
  m4,
  s1,
  s2,
  s3,
  o1a,
  o1b,
  d1_d2,
  m1_m2,
  m3_m4,
  o1a_o1b
};
inline constexpr int fbp_type_count = 23;

/// A cell's fuel is `first_fbp_fuel` + 128 x its type + its percent of conifer or dead fir.
inline constexpr int fbp_share_bits = 7;
inline constexpr int unstated_share = (1 << fbp_share_bits) - 1;
static_assert(first_fbp_fuel + (fbp_type_count << fbp_share_bits) <= fuel_numbers);

constexpr int fbp_fuel(FbpType type, int share = unstated_share) {
  return first_fbp_fuel + (static_cast<int>(type) << fbp_share_bits) + share;
}
/// Returns the number of the FbpType of a cell's fuel, or of each of a run's. Ground that cannot burn has 0.
template <class Fuel>
BURNSCAPE_HD Fuel fbp_type_of(Fuel fuel) {
  return fuel >= first_fbp_fuel ? (fuel - first_fbp_fuel) >> fbp_share_bits : Fuel{};
}

/// Reads a name as lookup tables write it: "C-2", "o1a", "M-1/M-2 (40 PC)", "Non-fuel" or "Water".
std::optional<int> fbp_fuel_named(std::string_view name);
std::string name_of_fbp_fuel(int fuel);

/// These two convert between a cell's fuel and the grid values of Prometheus's standard lookup table.
std::optional<int> fbp_fuel_of_code(int code);
std::optional<int> code_of_fbp_fuel(int fuel);
inline constexpr int highest_fbp_code = 999;

/// Returns the height of a typical stand, which sets the roughness of the ground under the wind.
double fbp_height_m(int fuel);

/// FbpStand holds what a fuel map leaves open. The first three are fractions.
struct FbpStand {
  double curing = 0.8;
  double conifer = 0.5;
  double dead_fir = 0.35;
  double grass_load_kg_m2 = 0.35;
  double green_up = 0;  ///< This and `standing_grass` are 0 or 1.
  double standing_grass = 1;

  friend bool operator==(const FbpStand&, const FbpStand&) = default;
};

/// An FbpStandKey is one key of `fire.fbp`, which the user gives from 0 to `highest`, in units of `unit`.
struct FbpStandKey {
  const char* name;
  double FbpStand::* member;
  double unit;
  double highest;
  const char* description;
};
inline constexpr std::array<FbpStandKey, 6> fbp_stand_keys{{
    {"curing", &FbpStand::curing, 0.01, 100, "The percent of grass that is cured."},
    {"grass_load", &FbpStand::grass_load_kg_m2, 1, 5, "The load of grass, in kg/m2."},
    {"percent_conifer", &FbpStand::conifer, 0.01, 100, "For M-1 and M-2 whose name states none."},
    {"percent_dead_fir", &FbpStand::dead_fir, 0.01, 100, "For M-3 and M-4 whose name states none."},
    {"green_up", &FbpStand::green_up, 1, 1, "D-1/D-2, M-1/M-2 and M-3/M-4 are in leaf."},
    {"standing_grass", &FbpStand::standing_grass, 1, 1, "O-1a/O-1b is standing, and not matted."},
}};

}  // namespace burnscape

#include "model/fbp_fuels.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace burnscape {
namespace {

constexpr int fbp_water = 98;
constexpr int fbp_non_fuel = 99;

struct FbpTypeFacts {
  const char* name;
  int code;
  int share_codes;  ///< A mixedwood's codes with a share are this plus its percent.
  double height_m;
};

/// The heights are typical of the stands that Forestry Canada (1992) describes, and are no part of the
/// system.
constexpr std::array<FbpTypeFacts, fbp_type_count> fbp_types{
    {{"Non-fuel", 101, 0, 0},  {"C-1", 1, 0, 10},       {"C-2", 2, 0, 10},        {"C-3", 3, 0, 18},
     {"C-4", 4, 0, 10},        {"C-5", 5, 0, 25},       {"C-6", 6, 0, 14},        {"C-7", 7, 0, 20},
     {"D-1", 11, 0, 15},       {"D-2", 12, 0, 15},      {"M-1", 40, 400, 13},     {"M-2", 50, 500, 13},
     {"M-3", 70, 700, 8},      {"M-4", 80, 800, 8},     {"S-1", 21, 0, 0.5},      {"S-2", 22, 0, 0.5},
     {"S-3", 23, 0, 1},        {"O-1a", 31, 0, 0.2},    {"O-1b", 32, 0, 0.5},     {"D-1/D-2", 13, 0, 15},
     {"M-1/M-2", 60, 600, 13}, {"M-3/M-4", 90, 900, 8}, {"O-1a/O-1b", 33, 0, 0.5}}};

/// Returns a name in lower case, without blanks, hyphens and underscores.
std::string compact(std::string_view name) {
  std::string text = lower_case(name);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return text;
}

bool counts_dead_fir(const FbpTypeFacts& type) { return type.share_codes >= 700; }

}  // namespace

std::optional<int> fbp_fuel_named(std::string_view name) {
  const std::string text = compact(name);
  if (text == "nonfuel" || text == "nf") return fbp_non_fuel;
  if (text == "water" || text == "wa") return fbp_water;
  const std::size_t bracket = std::min(text.find('('), text.size());
  const auto type = std::ranges::find(fbp_types, text.substr(0, bracket),
                                      [](const FbpTypeFacts& one) { return compact(one.name); });
  if (type == fbp_types.end() || type == fbp_types.begin()) return std::nullopt;
  const auto number = static_cast<FbpType>(type - fbp_types.begin());
  if (bracket == text.size()) return fbp_fuel(number);
  int share = -1;
  const std::string_view unit =
      std::from_chars(text.c_str() + bracket + 1, text.c_str() + text.size(), share).ptr;
  const std::string own_unit = counts_dead_fir(*type) ? "pdf)" : "pc)";
  if (type->share_codes == 0 || share < 0 || share > 100 ||
      (unit != own_unit && unit != "%" + own_unit && unit != "%)"))
    return std::nullopt;
  return fbp_fuel(number, share);
}

std::string name_of_fbp_fuel(int fuel) {
  if (fuel == fbp_water) return "Water";
  const FbpTypeFacts& type = fbp_types.at(fbp_type_of(fuel));
  const int share = fuel & unstated_share;
  if (type.share_codes == 0 || share == unstated_share) return type.name;
  return concat(type.name, " (", share, counts_dead_fir(type) ? " PDF)" : " PC)");
}

std::optional<int> fbp_fuel_of_code(int code) {
  if (code >= 100 && code <= 105) return code == 102 ? fbp_water : fbp_non_fuel;
  for (int number = 1; number < fbp_type_count; ++number) {
    const FbpTypeFacts& type = fbp_types.at(number);
    if (code == type.code) return fbp_fuel(static_cast<FbpType>(number));
    if (type.share_codes > 0 && code > type.share_codes && code < type.share_codes + 100)
      return fbp_fuel(static_cast<FbpType>(number), code - type.share_codes);
  }
  return std::nullopt;
}

std::optional<int> code_of_fbp_fuel(int fuel) {
  if (fuel == fbp_non_fuel) return fbp_types.front().code;
  for (int code = 1; code <= highest_fbp_code; ++code) {
    if (fbp_fuel_of_code(code) == fuel) return code;
  }
  return std::nullopt;
}

double fbp_height_m(int fuel) { return fbp_types.at(fbp_type_of(fuel)).height_m; }

}  // namespace burnscape

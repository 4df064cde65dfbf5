#include "solvers/behavior/fbp_weather.hpp"

#include "model/fire_weather.hpp"

namespace burnscape {
namespace {

/// FbpConstants are one type's row of tables 6, 7 and 8 in ST-X-3. A mixedwood has those of its conifers.
struct FbpConstants {
  double a;
  double b;
  double c;
  double q;
  double usual_bui;
  double crown_base_m;
  double crown_kg_m2;
};

/// These are in the order of FbpType, from C-1 to O-1b.
constexpr std::array<FbpConstants, 18> fbp_constants{{{90, 0.0649, 4.5, 0.9, 72, 2, 0.75},
                                                      {110, 0.0282, 1.5, 0.7, 64, 3, 0.8},
                                                      {110, 0.0444, 3, 0.75, 62, 8, 1.15},
                                                      {110, 0.0293, 1.5, 0.8, 66, 4, 1.2},
                                                      {30, 0.0697, 4, 0.8, 56, 18, 1.2},
                                                      {30, 0.08, 3, 0.8, 62, 7, 1.8},
                                                      {45, 0.0305, 2, 0.85, 106, 10, 0.5},
                                                      {30, 0.0232, 1.6, 0.9, 32, 0, 0},
                                                      {30, 0.0232, 1.6, 0.9, 32, 0, 0},
                                                      {110, 0.0282, 1.5, 0.8, 50, 6, 0.8},
                                                      {110, 0.0282, 1.5, 0.8, 50, 6, 0.8},
                                                      {120, 0.0572, 1.4, 0.8, 50, 6, 0.8},
                                                      {100, 0.0404, 1.48, 0.8, 50, 6, 0.8},
                                                      {75, 0.0297, 1.3, 0.75, 38, 0, 0},
                                                      {40, 0.0438, 1.7, 0.75, 63, 0, 0},
                                                      {55, 0.0829, 3.2, 0.75, 31, 0, 0},
                                                      {190, 0.031, 1.4, 1, 1, 0, 0},
                                                      {250, 0.035, 1.7, 1, 1, 0, 0}}};

/// Aspen in leaf carries fire only from this BUI, and then at a fifth of its leafless rate (Alexander 2010).
constexpr double green_aspen_bui = 80;
constexpr double in_leaf = 0.2;

FbpType type_in_season(FbpType type, const FbpStand& stand) {
  using enum FbpType;
  const bool is_green = stand.green_up >= 0.5;
  if (type == d1_d2) return is_green ? d2 : d1;
  if (type == m1_m2) return is_green ? m2 : m1;
  if (type == m3_m4) return is_green ? m4 : m3;
  if (type == o1a_o1b) return stand.standing_grass >= 0.5 ? o1b : o1a;
  return type;
}

double surface_consumption(FbpType type, double ffmc, double bui, const FbpStand& stand) {
  using enum FbpType;
  const auto rising = [](double rate, double code) { return 1 - math::exp(-rate * code); };
  switch (type) {
    case c1:
      return 0.75 + std::copysign(0.75 * std::sqrt(rising(0.23, std::fabs(ffmc - 84))), ffmc - 84);
    case c3:
    case c4:
      return 5 * math::pow(rising(0.0164, bui), 2.24);
    case c5:
    case c6:
      return 5 * math::pow(rising(0.0149, bui), 2.48);
    case c7:
      return 2 * rising(0.104, std::max(0.0, ffmc - 70)) + 1.5 * rising(0.0201, bui);
    case d1:
    case d2:
      return 1.5 * rising(0.0183, bui);
    case s1:
      return 4 * rising(0.025, bui) + 4 * rising(0.034, bui);
    case s2:
      return 10 * rising(0.013, bui) + 6 * rising(0.06, bui);
    case s3:
      return 12 * rising(0.0166, bui) + 20 * rising(0.021, bui);
    case o1a:
    case o1b:
      return stand.grass_load_kg_m2;
    default:  // C-2, and the conifers of the mixedwoods.
      return 5 * rising(0.0115, bui);
  }
}

double curing_factor(double curing) {
  return curing < 0.588 ? 0.005 * (math::exp(6.1 * curing) - 1) : 0.176 + 2 * (curing - 0.588);
}

}  // namespace

FbpAir fbp_air(double ffmc) {
  const double isi = initial_spread_index(ffmc, 0);
  return {isi, 1 - math::exp(-FbpCell<double>::hardwood_b * isi)};
}

template <class Real>
FbpFuelOf<Real> fbp_fuel_in(FbpType type, double ffmc, double bui, const FbpStand& stand) {
  using enum FbpType;
  if (type == none) return {};
  type = type_in_season(type, stand);
  const FbpConstants& own = fbp_constants.at(static_cast<int>(type) - 1);
  const bool is_grass = type == o1a || type == o1b;
  const bool has_spruce = type == m1 || type == m2;
  const bool has_fir = type == m3 || type == m4;
  double factor = bui > 0 ? math::exp(50 * math::log(own.q) * (1 / bui - 1 / own.usual_bui)) : 1;
  if (is_grass) factor = stand.grass_load_kg_m2 > 0 ? curing_factor(stand.curing) : 0;
  if (type == d2) factor *= bui >= green_aspen_bui ? in_leaf : 0;
  const double hardwood = type == m2 || type == m4 ? in_leaf : has_spruce || has_fir ? 1 : 0;
  const auto real = [](double value) { return static_cast<Real>(value); };
  return {{real(own.a), real(own.b), real(own.c), real(1 - math::exp(-own.b * initial_spread_index(ffmc, 0))),
           real(factor), real(hardwood),
           real(has_spruce ? stand.conifer
                : has_fir  ? stand.dead_fir
                           : 1),
           real(is_grass ? 1 : 0)},
          {real(surface_consumption(type, ffmc, bui, stand)),
           real(surface_consumption(has_spruce ? d1 : type, ffmc, bui, stand)), real(own.crown_kg_m2),
           real(own.crown_base_m), real(type == c6 ? 1 : 0), 1}};
}

template FbpFuelOf<float> fbp_fuel_in(FbpType, double, double, const FbpStand&);
template FbpFuelOf<double> fbp_fuel_in(FbpType, double, double, const FbpStand&);

FbpFoliage fbp_foliage(Vec2 place, double day_of_year) {
  const double east_of_150_west = 150 - std::fabs(place.x);
  return {0, static_cast<float>(day_of_year),
          static_cast<float>(151 * place.y / (46 + 23.4 * math::exp(-0.036 * east_of_150_west))),
          static_cast<float>(142.1 * place.y / (43 + 33.7 * math::exp(-0.0351 * east_of_150_west)))};
}

double fbp_acceleration(FbpType type, double crown_fraction) {
  // C-1 is an open woodland. The other open types never crown.
  return type == FbpType::c1 ? 0.115
                             : 0.115 - 18.8 * math::pow(crown_fraction, 2.5) * math::exp(-8 * crown_fraction);
}

double fbp_point_lag_s(const LandCell& land, const HeadFire& fire, double seconds) {
  const double per_s =
      fbp_acceleration(static_cast<FbpType>(fbp_type_of(land.fuel)), fire.crown_fraction) / units::minute;
  return (1 - math::exp(-per_s * seconds)) / per_s;
}

FbpWeather::FbpWeather(const Case& settings, const Conditions& now)
    : codes(now.codes.over(settings.weather.codes.value_or(StartingCodes{}).codes())),
      stand(settings.fire.stand) {
  const Weather& weather = settings.weather;
  if (const double factor = now.perturbation.dead_moisture_factor; factor != 1)
    codes.ffmc = ffmc_of(factor * fine_moisture_of(codes.ffmc));
  if (codes.curing != inherited) stand.curing = codes.curing;
  if (codes.green_up != inherited) stand.green_up = codes.green_up;
  if (codes.day_of_year == inherited && weather.date_s)
    codes.day_of_year = day_of_year(date_at(*weather.date_s));
  // The equations take a BUI of 0 to mean that it has no effect, though its effect falls to 0 as it does.
  codes.bui = std::max(codes.bui, 0.01);
  table.reserve(fbp_type_count);
  for (int type = 0; type < fbp_type_count; ++type)
    table.push_back(fbp_fuel_in<float>(static_cast<FbpType>(type), codes.ffmc, codes.bui, stand));
  model = {table, fbp_air(codes.ffmc),
           weather.foliage_place && codes.day_of_year != inherited
               ? fbp_foliage(*weather.foliage_place, codes.day_of_year)
               : FbpFoliage{static_cast<float>(100 * weather.foliar_moisture)},
           static_cast<float>(settings.fire.all_rates_factor.value_or(1))};
}

MappedFbp::OverBox MappedFbp::over(Box cells, const Conditions& conditions) const {
  OverBox result{*weather};
  for (std::size_t index = 0; const FormulaLayer& layer : settings->fire.layers) {
    const auto key = std::ranges::find(fbp_stand_keys, layer.name, &FbpStandKey::name);
    result.layers.emplace_back(*key, local->layers[index++](intersection(cells, grid), conditions.band));
  }
  return result;
}

HeadFire MappedFbp::OverBox::head_fire(const CellSite& site) {
  FbpStand stand = weather.stand;
  for (const auto& [key, values] : layers) {
    if (!std::isnan(values[site.cell])) stand.*key.member = key.unit * values[site.cell];
  }
  const int type = fbp_type_of(site.land.fuel);
  auto& [known, fuel] = last.try_emplace(type, weather.stand, weather.table[type]).first->second;
  if (std::exchange(known, stand) != stand)
    fuel = fbp_fuel_in<float>(static_cast<FbpType>(type), weather.codes.ffmc, weather.codes.bui, stand);
  return weather.model.head_fire_in(fuel, site.land, site.wind_20ft_ms);
}

}  // namespace burnscape

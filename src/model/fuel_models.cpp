#include "model/fuel_models.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace burnscape {
namespace {

struct PublishedModel {
  int number;
  std::array<double, 5> loads_ton_acre;  ///< 1 h, 10 h, 100 h, herb, woody.
  double dead_1h_sav_per_ft;
  double herb_sav_per_ft;
  double woody_sav_per_ft;
  double depth_ft;
  double dead_extinction_pct;
};

// The models are those of Anderson 1982 (INT-122), and then of Scott and Burgan 2005 (RMRS-GTR-153).
constexpr std::array<PublishedModel, 53> published{{
    {1, {0.74, 0, 0, 0, 0}, 3500, 0, 0, 1, 12},                      // FM1
    {2, {2, 1, 0.5, 0.5, 0}, 3000, 1500, 0, 1, 15},                  // FM2
    {3, {3.01, 0, 0, 0, 0}, 1500, 0, 0, 2.5, 25},                    // FM3
    {4, {5.01, 4.01, 2, 0, 5.01}, 2000, 0, 1500, 6, 20},             // FM4
    {5, {1, 0.5, 0, 0, 2}, 2000, 0, 1500, 2, 20},                    // FM5
    {6, {1.5, 2.5, 2, 0, 0}, 1750, 0, 0, 2.5, 25},                   // FM6
    {7, {1.13, 1.87, 1.5, 0, 0.37}, 1750, 0, 1500, 2.5, 40},         // FM7
    {8, {1.5, 1, 2.5, 0, 0}, 2000, 0, 0, 0.2, 30},                   // FM8
    {9, {2.92, 0.41, 0.15, 0, 0}, 2500, 0, 0, 0.2, 25},              // FM9
    {10, {3.01, 2, 5.01, 0, 2}, 2000, 0, 1500, 1, 25},               // FM10
    {11, {1.5, 4.51, 5.51, 0, 0}, 1500, 0, 0, 1, 15},                // FM11
    {12, {4.01, 14.03, 16.53, 0, 0}, 1500, 0, 0, 2.3, 20},           // FM12
    {13, {7.01, 23.04, 28.05, 0, 0}, 1500, 0, 0, 3, 25},             // FM13
    {101, {0.1, 0, 0, 0.3, 0}, 2200, 2000, 0, 0.4, 15},              // GR1
    {102, {0.1, 0, 0, 1, 0}, 2000, 1800, 0, 1, 15},                  // GR2
    {103, {0.1, 0.4, 0, 1.5, 0}, 1500, 1300, 0, 2, 30},              // GR3
    {104, {0.25, 0, 0, 1.9, 0}, 2000, 1800, 0, 2, 15},               // GR4
    {105, {0.4, 0, 0, 2.5, 0}, 1800, 1600, 0, 1.5, 40},              // GR5
    {106, {0.1, 0, 0, 3.4, 0}, 2200, 2000, 0, 1.5, 40},              // GR6
    {107, {1, 0, 0, 5.4, 0}, 2000, 1800, 0, 3, 15},                  // GR7
    {108, {0.5, 1, 0, 7.3, 0}, 1500, 1300, 0, 4, 30},                // GR8
    {109, {1, 1, 0, 9, 0}, 1800, 1600, 0, 5, 40},                    // GR9
    {121, {0.2, 0, 0, 0.5, 0.65}, 2000, 1800, 1800, 0.9, 15},        // GS1
    {122, {0.5, 0.5, 0, 0.6, 1}, 2000, 1800, 1800, 1.5, 15},         // GS2
    {123, {0.3, 0.25, 0, 1.45, 1.25}, 1800, 1600, 1600, 1.8, 40},    // GS3
    {124, {1.9, 0.3, 0.1, 3.4, 7.1}, 1800, 1600, 1600, 2.1, 40},     // GS4
    {141, {0.25, 0.25, 0, 0.15, 1.3}, 2000, 1800, 1600, 1, 15},      // SH1
    {142, {1.35, 2.4, 0.75, 0, 3.85}, 2000, 0, 1600, 1, 15},         // SH2
    {143, {0.45, 3, 0, 0, 6.2}, 1600, 0, 1400, 2.4, 40},             // SH3
    {144, {0.85, 1.15, 0.2, 0, 2.55}, 2000, 0, 1600, 3, 30},         // SH4
    {145, {3.6, 2.1, 0, 0, 2.9}, 750, 0, 1600, 6, 15},               // SH5
    {146, {2.9, 1.45, 0, 0, 1.4}, 750, 0, 1600, 2, 30},              // SH6
    {147, {3.5, 5.3, 2.2, 0, 3.4}, 750, 0, 1600, 6, 15},             // SH7
    {148, {2.05, 3.4, 0.85, 0, 4.35}, 750, 0, 1600, 3, 40},          // SH8
    {149, {4.5, 2.45, 0, 1.55, 7}, 750, 1800, 1500, 4.4, 40},        // SH9
    {161, {0.2, 0.9, 1.5, 0.2, 0.9}, 2000, 1800, 1600, 0.6, 20},     // TU1
    {162, {0.95, 1.8, 1.25, 0, 0.2}, 2000, 0, 1600, 1, 30},          // TU2
    {163, {1.1, 0.15, 0.25, 0.65, 1.1}, 1800, 1600, 1400, 1.3, 30},  // TU3
    {164, {4.5, 0, 0, 0, 2}, 2300, 0, 2000, 0.5, 12},                // TU4
    {165, {4, 4, 3, 0, 3}, 1500, 0, 750, 1, 25},                     // TU5
    {181, {1, 2.2, 3.6, 0, 0}, 2000, 0, 0, 0.2, 30},                 // TL1
    {182, {1.4, 2.3, 2.2, 0, 0}, 2000, 0, 0, 0.2, 25},               // TL2
    {183, {0.5, 2.2, 2.8, 0, 0}, 2000, 0, 0, 0.3, 20},               // TL3
    {184, {0.5, 1.5, 4.2, 0, 0}, 2000, 0, 0, 0.4, 25},               // TL4
    {185, {1.15, 2.5, 4.4, 0, 0}, 2000, 0, 0, 0.6, 25},              // TL5
    {186, {2.4, 1.2, 1.2, 0, 0}, 2000, 0, 0, 0.3, 25},               // TL6
    {187, {0.3, 1.4, 8.1, 0, 0}, 2000, 0, 0, 0.4, 25},               // TL7
    {188, {5.8, 1.4, 1.1, 0, 0}, 1800, 0, 0, 0.3, 35},               // TL8
    {189, {6.65, 3.3, 4.15, 0, 0}, 1800, 0, 0, 0.6, 35},             // TL9
    {201, {1.5, 3, 11, 0, 0}, 2000, 0, 0, 1, 25},                    // SB1
    {202, {4.5, 4.25, 4, 0, 0}, 2000, 0, 0, 1, 25},                  // SB2
    {203, {5.5, 2.75, 3, 0, 0}, 2000, 0, 0, 1.2, 25},                // SB3
    {204, {5.25, 3.5, 5.25, 0, 0}, 2000, 0, 0, 2.7, 25},             // SB4
}};

FuelModel as_used(const PublishedModel& source, FireConventions conventions) {
  const bool anderson = source.number <= 13;
  const auto load = [&](int particle) {
    const double lb_ft2 = source.loads_ton_acre.at(particle) * 2000 / 43560;
    // Behave holds Anderson's loads to three decimals of lb/ft2.
    return anderson && conventions == FireConventions::behave ? std::round(lb_ft2 * 1000) / 1000 : lb_ft2;
  };
  const double heat_btu_lb = source.number == 106 ? 9000 : 8000;
  FuelModel model{.number = source.number,
                  .dead_1h_lb_ft2 = load(0),
                  .dead_10h_lb_ft2 = load(1),
                  .dead_100h_lb_ft2 = load(2),
                  .herb_lb_ft2 = load(3),
                  .woody_lb_ft2 = load(4),
                  .dead_1h_sav_per_ft = source.dead_1h_sav_per_ft,
                  .herb_sav_per_ft = source.herb_sav_per_ft,
                  .woody_sav_per_ft = source.woody_sav_per_ft,
                  .depth_ft = source.depth_ft,
                  .dead_extinction = source.dead_extinction_pct / 100,
                  .dead_heat_btu_lb = heat_btu_lb,
                  .live_heat_btu_lb = heat_btu_lb,
                  .dynamic = !anderson && load(3) > 0};
  if (conventions == FireConventions::flammap) {
    // The fuel table of FARSITE and FlamMap differs from Behave's in these two models.
    if (model.number == 7) model.dead_1h_sav_per_ft = 1550;
    if (model.number == 2) {
      std::swap(model.herb_lb_ft2, model.woody_lb_ft2);
      std::swap(model.herb_sav_per_ft, model.woody_sav_per_ft);
    }
  }
  return model;
}

std::vector<FuelModel> all_as_used(FireConventions conventions) {
  std::vector<FuelModel> models;
  models.reserve(published.size());
  for (const PublishedModel& source : published) models.push_back(as_used(source, conventions));
  return models;
}

}  // namespace

std::span<const FuelModel> standard_fuel_models(FireConventions conventions) {
  static const std::vector<FuelModel> flammap = all_as_used(FireConventions::flammap);
  static const std::vector<FuelModel> behave = all_as_used(FireConventions::behave);
  return conventions == FireConventions::flammap ? flammap : behave;
}

const FuelModel* find_fuel_model(int number, FireConventions conventions, std::span<const FuelModel> custom) {
  if (const auto own = std::ranges::find(custom, number, &FuelModel::number); own != custom.end())
    return &*own;
  const std::span<const FuelModel> models = standard_fuel_models(conventions);
  const auto found = std::ranges::lower_bound(models, number, {}, &FuelModel::number);
  return found != models.end() && found->number == number ? &*found : nullptr;
}

}  // namespace burnscape

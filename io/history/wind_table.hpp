#pragma once

#include <span>

#include "model/zone_record.hpp"

namespace burnscape {

/// WindBins count observed winds by month, in FSim's bins: eight directions, and steps of 5 mph. A bin's wind
/// is its middle direction and the mean of its speeds in all months, so that fires meet the same weathers
/// again.
class WindBins {
 public:
  void add(int month, double speed_ms, double from_deg);
  [[nodiscard]] std::vector<WindShare> table() const;

 private:
  struct Bin {
    std::array<double, 12> counts{};
    double count = 0;
    double speeds_ms = 0;
  };

  std::map<std::pair<int, int>, Bin> bins_;  ///< The key is the step of speed, and the direction.
};

/// A WindRose is a table in the Forest Service's form: shares by speed and direction, and the calms apart.
struct WindRose {
  std::vector<double> speeds_mph;
  std::vector<double> from_deg;
  std::vector<double> shares;  ///< A row for each speed, in any unit.
  double calm_pct = 0;

  /// Appends its winds to a table, or nothing if it has no winds but calms. A wind has its row's own speed.
  void add_to(std::vector<WindShare>& table, int month) const;
};

/// A WindFile is the table of `history.winds`.
struct WindFile {
  std::vector<WindShare> winds;
  std::optional<double> height_m;  ///< Set if the file or its format states it.
};

/// Reads a CSV of weight, speed, direction and perhaps month, or the table in an input file of FSPro.
WindFile read_wind_table(const InputFile& file);

}  // namespace burnscape

#pragma once

#include "api/inputs.hpp"
#include "api/results.hpp"

/// These classes add up a run's RiskFigures. Each rank adds what comes to it, and `finish` is collective.
/// Sums are of integers, so the ranks change nothing.
namespace burnscape {

/// RiskByFire finds the figures that come from the fires' records.
class RiskByFire {
 public:
  void add(const FireRecord& fire, std::uint64_t weight, const Records& records);
  /// Adds what is sampled as one: a season if there are any, and otherwise a fire.
  void add_sampled(double area_ha, double value_change, std::uint64_t weight);
  /// `total` is that of the Estimator.
  void finish(Communicator& comm, const Inputs& inputs, double total, RiskFigures& figures) const;

 private:
  __extension__ using Sum = unsigned __int128;

  Exceedance area_ha_;
  Exceedance loss_;
  std::map<std::pair<int, int>, Sum> weighted_cells_;  ///< By the districts of origin and of burning.
  std::map<int, std::int64_t> started_;
};

/// RiskByCell finds the figures that come from the maps.
class RiskByCell {
 public:
  /// `changes` is null without values.
  RiskByCell(const Inputs& inputs, const Estimator& estimator, std::shared_ptr<ValueChanges> changes);

  void add(const TileSums& sums, const Raster<std::uint8_t>& mapped);
  void finish(Communicator& comm, RiskFigures& figures) const;

 private:
  __extension__ using Sum = __int128;
  /// A Fixed sums numbers as whole multiples of a unit.
  struct Fixed {
    Sum units = 0;
    void add(double value, double unit) { units += static_cast<Sum>(value / unit); }
  };
  struct ValueSums {
    Fixed exposed;
    Fixed conditional;
    Fixed expected;
  };
  struct DistrictSums {
    std::int64_t district = 0;
    std::int64_t cells = 0;
    Fixed probability;
    Fixed flame_m;
    Fixed change;
    double highest = 0;
  };

  void add_values(std::span<const ValueChange> changes);
  void add_districts(const TileSums& sums, const Raster<std::uint8_t>& mapped,
                     const Raster<double>* expected);

  const CaseExposure* exposure_;
  double cell_ha_;
  Estimator estimator_;
  std::shared_ptr<ValueChanges> changes_;
  std::vector<ValueSums> values_;
  std::map<int, DistrictSums> districts_;
};

}  // namespace burnscape

#pragma once

#include <functional>

#include "base/geometry.hpp"
#include "model/case.hpp"

namespace burnscape {

/// Where there is none, no fire starts.
inline constexpr int no_zone = INT32_MIN;
/// Any thread may call it.
using ZoneMap = std::function<int(Cell)>;

/// The fixed-point weight of all of a zone's scenarios together.
inline constexpr std::uint64_t whole_weight = 1 << 24;

/// A case's scenarios, numbered by their rows from 0. Without a file of them, its weather is the only one.
class ScenarioTable {
 public:
  ScenarioTable() = default;
  explicit ScenarioTable(const Weather& weather);

  [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] const Scenario& operator[](int number) const { return rows_[number]; }
  [[nodiscard]] const std::vector<Scenario>& rows() const { return rows_; }
  /// Of `whole_weight`; 0 only for a row of no weight.
  [[nodiscard]] std::uint64_t weight(int number) const { return weights_[number]; }
  /// Those with any weight, with alike ones side by side.
  [[nodiscard]] const std::vector<int>& burning_order() const { return burning_order_; }
  /// How many sets of links they need.
  [[nodiscard]] int distinct_conditions() const { return distinct_conditions_; }

  /// The number of a zone's scenarios that have any weight.
  [[nodiscard]] int count_in(int zone) const;
  /// One of those, by weight, for a draw from [0, 1).
  [[nodiscard]] int draw(int zone, double fraction) const;

 private:
  std::vector<Scenario> rows_;
  std::vector<std::uint64_t> weights_;
  int distinct_conditions_ = 0;
  std::vector<int> burning_order_;
  /// By zone: each scenario, after the sum of the weights up to and with its own.
  std::map<int, std::vector<std::pair<double, int>>> cdfs_;
};

/// The weather's moistures, with those that a scenario states in their place.
Moisture moisture_in(const Conditions& conditions, Moisture base);
MoistureTable moistures_in(const Conditions& conditions, MoistureTable base);

}  // namespace burnscape

#pragma once

#include <functional>
#include <memory>

#include "base/geometry.hpp"
#include "model/case.hpp"

namespace burnscape {

/// Marks a cell that lies in no weather zone. No fire starts there.
inline constexpr int no_zone = INT32_MIN;
/// A ZoneMap returns a cell's weather zone. Any thread may call it.
using ZoneMap = std::function<int(Cell)>;

/// The fixed-point weight of all of a zone's scenarios together.
inline constexpr std::uint64_t whole_weight = 1 << 24;

/// A ScenarioTable holds a case's scenarios, numbered from 0 in the order of their rows. A case without such
/// a file has one scenario, made from its own keys. Copies are cheap, as they share their data.
class ScenarioTable {
 public:
  ScenarioTable() : ScenarioTable(std::span<const Scenario>(), {}) {}
  /// The weather's scenarios are not copied, and must outlive the table.
  explicit ScenarioTable(const Weather& weather) : ScenarioTable(weather.scenarios, weather.own_scenario()) {}
  explicit ScenarioTable(Weather&&) = delete;
  /// `own` is the one scenario if there are no rows.
  ScenarioTable(std::span<const Scenario> rows, const Scenario& own);

  [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] const Scenario& operator[](int number) const { return rows_[number]; }
  [[nodiscard]] std::span<const Scenario> rows() const { return rows_; }
  /// Returns a scenario's share of `whole_weight`, which is 0 only for a row whose weight is 0.
  [[nodiscard]] std::uint64_t weight(int number) const { return index_->weights[number]; }
  /// Returns the scenarios that have any weight, sorted so that those which share links are adjacent.
  [[nodiscard]] const std::vector<int>& burning_order() const { return index_->burning_order; }
  /// Returns how many different weathers, and so sets of links, those scenarios have.
  [[nodiscard]] int distinct_conditions() const { return index_->distinct_conditions; }
  /// Returns the longest of the scenarios that differ from one only in duration, weight and zone.
  [[nodiscard]] int longest_alike(int number) const { return index_->longest_alike[number]; }

  /// Returns the number of a zone's scenarios that have any weight.
  [[nodiscard]] int count_in(int zone) const;
  /// Picks one of a zone's scenarios in proportion to its weight, for a uniform draw from [0, 1).
  [[nodiscard]] int draw(int zone, double fraction) const;

 private:
  struct Index {
    Scenario own;
    std::vector<std::uint32_t> weights;
    int distinct_conditions = 0;
    std::vector<int> burning_order;
    std::vector<int> longest_alike;
    /// Each zone's cumulative distribution: pairs of the running sum of weights and the scenario's number.
    std::map<int, std::vector<std::pair<double, int>>> cdfs;
  };

  std::shared_ptr<const Index> index_;
  std::span<const Scenario> rows_;
};

/// These replace the base moistures with any that the conditions state, and apply the dead moisture factor.
Moisture moisture_in(const Conditions& conditions, Moisture base);
MoistureTable moistures_in(const Conditions& conditions, MoistureTable base);

}  // namespace burnscape

#include "io/results/map_fields.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "io/tables/deflate.hpp"

namespace burnscape {
namespace {

/// Returns a MapField's `values` for a field that is `value(sums, cell)` wherever a fire has burned, and 0
/// elsewhere.
template <class Value>
auto where_burned(Value value) {
  return [value](const TileSums& sums) {
    return tabulate(sums.counts.box(), [&](Cell cell) {
      return sums.counts[cell] == 0 ? 0 : static_cast<float>(value(sums, cell));
    });
  };
}

/// Adds the mean flame length and the probability of each flame-length class. The first flame layer sums
/// weight times length in cm; layer n after it sums the weight of the fires whose flames reach break n.
void add_flame_fields(const OutputSettings& output, const Estimator& estimator,
                      std::vector<MapField>& fields) {
  const std::vector<double>& breaks_m = output.flame_breaks_m;
  const int layer = estimator.layers.flames;
  const int breaks = static_cast<int>(breaks_m.size());
  const auto mean_m = [=](const TileSums& sums, Cell cell) {
    return 0.01 * static_cast<double>(sums.layers[layer][cell]) / estimator.weight_at(sums, cell);
  };
  fields.push_back({"conditional_flame_length", "conditional_flame_length.tif", "Conditional flame length",
                    "mean flame length, given that the cell burns", "m", where_burned(mean_m)});
  for (int index = 0; index <= breaks; ++index) {
    const double lowest_m = index > 0 ? breaks_m[index - 1] : 0;
    const auto range_in = [&](double unit_m, const char* unit) {
      return index < breaks
                 ? fmt::format("{:.3g} to {:.3g} {}", lowest_m / unit_m, breaks_m[index] / unit_m, unit)
                 : fmt::format("{:.3g} {} or more", lowest_m / unit_m, unit);
    };
    const std::string range = range_in(1, "m");
    const auto probability = [=](const TileSums& sums, Cell cell) {
      const double whole = estimator.weight_at(sums, cell);
      const auto reaching = [&](int number) {
        return static_cast<double>(sums.layers[layer + number][cell]);
      };
      return ((index > 0 ? reaching(index) : whole) - (index < breaks ? reaching(index + 1) : 0)) / whole;
    };
    fields.push_back({fmt::format("flame_length_probability_{}", index + 1), "flame_length_probability.tif",
                      "Flames of " + (output.us_units ? range_in(units::foot, "ft") : range),
                      "conditional probability of flames of " + range + ", given that the cell burns", "",
                      where_burned(probability)});
  }
}

/// Adds the total and then each value, for one of the two maps of a ValueChange.
void add_value_fields(const std::shared_ptr<ValueChanges>& changes, Raster<double> ValueChange::* map,
                      const MapField& total, std::vector<MapField>& fields) {
  for (std::size_t index = 0; index <= changes->exposure().values.size(); ++index) {
    MapField& field = fields.emplace_back(total);
    field.values = [changes, map, index](const TileSums& sums) {
      const auto all = changes->of(sums);
      Raster<float> values(sums.counts.box());
      std::ranges::copy(((*all)[index].*map).values(), values.values().begin());
      return values;
    };
    field.is_scattered = field.gain_is_good = true;
    field.is_pictured = index == 0;
    if (index > 0) field.dataset += fmt::format("_{}", index);
    field.meaning = (index > 0 ? changes->exposure().values[index - 1].name : "total") + ": " + field.meaning;
  }
}

}  // namespace

std::shared_ptr<const std::vector<ValueChange>> ValueChanges::of(const TileSums& sums) {
  const std::scoped_lock lock(working_);
  if (!last_ || last_->front().expected.box() != sums.counts.box())
    last_ = std::make_shared<const std::vector<ValueChange>>(value_changes(exposure_, sums, estimator_));
  return last_;
}

std::vector<MapField> map_fields(const OutputSettings& output, const Estimator& estimator,
                                 const std::shared_ptr<ValueChanges>& changes) {
  const bool annual = estimator.is_annual();
  const std::string probability =
      annual ? "annual burn probability" : "conditional burn probability, given one of the case's fires";
  std::vector<MapField> fields{
      {"burn_probability", "burn_probability.tif",
       annual ? "Annual burn probability" : "Conditional burn probability", probability, "",
       where_burned([=](const TileSums& sums, Cell cell) { return estimator.probability_at(sums, cell); })}};
  if (estimator.has_errors()) {
    fields.push_back({"standard_error", "standard_error.tif", "Standard error",
                      "standard error of the " + probability, "",
                      where_burned([=](const TileSums& sums, Cell cell) {
                        return estimator.standard_error(sums, cell);
                      })});
  }
  if (estimator.layers.flames >= 0) add_flame_fields(output, estimator, fields);
  if (estimator.layers.sources >= 0) {
    const auto hits = [=](const TileSums& sums) {
      return tabulate(sums.counts.box(), [&](Cell cell) {
        return static_cast<float>(static_cast<double>(sums.layers[estimator.layers.sources][cell]) /
                                  estimator.total);
      });
    };
    const std::string basis = annual ? "in an average year" : "conditional on one of the case's fires";
    fields.push_back({"asset_sources", "asset_sources.tif", "Where fires that reach assets start",
                      "assets hit by fires that start in the cell, " + basis, "assets", hits, true});
  }
  if (!changes) return fields;
  constexpr const char* unit = "percent of weighted amount";
  add_value_fields(changes, &ValueChange::expected,
                   {"net_value_change", "net_value_change.tif", "Expected net value change",
                    annual ? "expected net value change in a year"
                           : "expected net value change, given one of the case's fires",
                    unit},
                   fields);
  add_value_fields(
      changes, &ValueChange::conditional,
      {"conditional_value_change", "conditional_value_change.tif", "Conditional net value change",
       "net value change, given that fire reaches the cell", unit},
      fields);
  return fields;
}

std::vector<std::string> files_of(const std::vector<MapField>& fields) {
  std::vector<std::string> files;
  for (const MapField& field : fields) {
    if (files.empty() || files.back() != field.file) files.push_back(field.file);
  }
  return files;
}

double measure_pack_seconds() {
  // The sample is about as noisy as a map in which each cell burned a few hundred times.
  const Raster<float> tile = tabulate(Box{0, 0, 128, 128}, [](Cell cell) {
    return static_cast<float>(cell.column + cell.row + static_cast<int>(Digest().add(cell).value() % 8)) /
           999;
  });
  std::array<double, 3> seconds{};
  for (double& one : seconds) {
    const Stopwatch watch;
    deflated(std::as_bytes(tile.values()));
    one = watch.seconds();
  }
  return std::ranges::min(seconds) / static_cast<double>(tile.box().area());
}

}  // namespace burnscape

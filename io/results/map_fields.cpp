#include "io/results/map_fields.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "io/tables/deflate.hpp"
#include "model/flame_breaks.hpp"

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

/// A ClassedMeasure is flame length or intensity.
struct ClassedMeasure {
  std::string stem;
  std::string name;
  std::string subject;  ///< What a class is of, as in "Flames of 1 to 2 m".
  std::string unit;
  int sum_layer;
  double unit_of_sum;
  std::vector<double> breaks;  ///< In `unit`.
  std::vector<int> breaks_cm;
  bool is_shown_in_feet = false;
};

/// Adds a measure's mean, and the probability of each of its classes. Layer n after the first flame layer
/// sums the weight of the fires whose flames reach the tally's break n.
void add_class_fields(const ClassedMeasure& measure, const std::vector<int>& tallied_cm,
                      const Estimator& estimator, std::vector<MapField>& fields) {
  const auto mean = [estimator, layer = measure.sum_layer, unit = measure.unit_of_sum](const TileSums& sums,
                                                                                       Cell cell) {
    return unit * static_cast<double>(sums.layers[layer][cell]) / estimator.weight_at(sums, cell);
  };
  fields.push_back({"conditional_" + measure.stem, "conditional_" + measure.stem + ".tif",
                    "Conditional " + measure.name, "mean " + measure.name + ", given that the cell burns",
                    measure.unit, where_burned(mean)});
  const int breaks = static_cast<int>(measure.breaks.size());
  const auto layer_of = [&](int index) {
    if (index < 0 || index == breaks) return -1;
    return estimator.layers.flames + 1 +
           static_cast<int>(std::ranges::find(tallied_cm, measure.breaks_cm[index]) - tallied_cm.begin());
  };
  for (int index = 0; index <= breaks; ++index) {
    const auto range_in = [&](double size, const std::string& unit) {
      const auto digits = [&](double value) {
        return value < 1000 * size ? fmt::format("{:.3g}", value / size)
                                   : with_thousands(std::llround(value / size));
      };
      const std::string lowest = digits(index > 0 ? measure.breaks[index - 1] : 0);
      return index < breaks ? fmt::format("{} to {} {}", lowest, digits(measure.breaks[index]), unit)
                            : fmt::format("{} {} or more", lowest, unit);
    };
    const auto probability = [estimator, from = layer_of(index - 1), to = layer_of(index)](
                                 const TileSums& sums, Cell cell) {
      const double whole = estimator.weight_at(sums, cell);
      const auto reaching = [&](int layer) { return static_cast<double>(sums.layers[layer][cell]); };
      return ((from >= 0 ? reaching(from) : whole) - (to >= 0 ? reaching(to) : 0)) / whole;
    };
    const std::string range = range_in(1, measure.unit);
    fields.push_back(
        {fmt::format("{}_probability_{}", measure.stem, index + 1), measure.stem + "_probability.tif",
         measure.subject + " of " + (measure.is_shown_in_feet ? range_in(units::foot, "ft") : range),
         fmt::format("conditional probability of {} of {}, given that the cell burns",
                     lower_case(measure.subject), range),
         "", where_burned(probability)});
  }
}

void add_flame_fields(const OutputSettings& output, const Estimator& estimator,
                      std::vector<MapField>& fields) {
  ClassedMeasure flames{
      "flame_length", "flame length", "Flames", "m", estimator.layers.flames, 0.01, output.flame_breaks_m, {},
      output.us_units};
  std::ranges::transform(flames.breaks, std::back_inserter(flames.breaks_cm), flame_break_cm);
  ClassedMeasure intensity{"intensity", "fireline intensity",       "Intensities",
                           "kW/m",      estimator.layers.intensity, 1};
  for (const double break_w_m : output.intensity_breaks_w_m) {
    intensity.breaks.push_back(break_w_m / 1000);
    intensity.breaks_cm.push_back(intensity_break_cm(break_w_m));
  }
  for (const ClassedMeasure& measure : {flames, intensity}) {
    if (!measure.breaks.empty()) add_class_fields(measure, tallied_breaks_cm(output), estimator, fields);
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

#pragma once

#include <filesystem>
#include <map>

#include "analysis/agreement.hpp"
#include "io/checkpoint/json_file.hpp"
#include "io/results/fire_list.hpp"
#include "io/results/result_file.hpp"
#include "io/results/risk_tables.hpp"
#include "model/wind_field.hpp"
#include "plan/cost_model.hpp"
#include "plan/device_choice.hpp"
#include "tally/checkpoint_log.hpp"
#include "tally/fire_statistics.hpp"

namespace burnscape {

/// Maps are rasters over the whole grid, named as their files or datasets are. They hold `no_data_value`
/// where the landscape has no data. An operation fills them in only if it has no output folder.
using Maps = std::map<std::string, Raster<float>>;

/// A RunResult is what a run found. It does not refer to the Inputs, and may outlive them.
struct RunResult {
  Grid grid;
  std::filesystem::path folder;
  /// The folder already held this run, finished. Its maps can be read, but the members below are not set.
  bool was_done = false;
  FireTotals totals;
  FireStatistics statistics;  ///< Only the root has the statistics and the assets.
  std::vector<Asset> assets;
  RiskFigures risk;       ///< Only the root has these too.
  ResultHeading heading;  ///< The heading lists the maps' fields, and holds the resolved case.
  std::optional<double> relative_error;
  std::vector<Agreement> scores;  ///< The root has these, against `output.observed`, for each of its times.
  PhaseSeconds seconds;
  Json summary;  ///< This is the content of summary.json.

  /// A run with no folder keeps its maps and tables here, and its fires' records in `tally`.
  TextFiles tables;
  std::vector<Raster<float>> arrival_minutes;  ///< Each covers only the box that its fire reached.
  Maps maps;
  Raster<std::uint32_t> counts;
  std::shared_ptr<StoredTally> tally;

  /// Returns a box of a field such as "burn_probability", from memory or from the folder's result.h5.
  [[nodiscard]] Raster<float> read_map(const std::string& field, Box box) const;
  /// Returns the number of fires that burned each cell of a box.
  [[nodiscard]] Raster<std::uint32_t> read_counts(Box box) const;
};

/// A ComparedMeasure is the mean of one measure in the base and in another case: for a season if there are
/// seasons, and otherwise for a fire.
struct ComparedMeasure {
  std::string name;
  double base = 0;
  double other = 0;
  double difference = 0;
  double standard_error = 0;  ///< That of the difference, from the pairs.
};

/// A Comparison is what `compare` found.
struct Comparison {
  struct Other {
    std::string name;
    std::int64_t fires_burned_again = 0;
    std::vector<ComparedMeasure> measures;
  };

  std::filesystem::path folder;
  bool was_done = false;  ///< The folder already held this comparison, and the members below are not set.
  std::int64_t fires = 0;
  bool is_annual = false;
  std::vector<Other> others;
  Json summary;
};

/// A CalibrationResult is a mix of durations that was fitted to historical sizes. Only the root has it.
struct CalibrationResult {
  std::map<double, double> weight_by_duration_s;
  std::vector<Scenario> scenarios;  ///< These are the case's scenarios, crossed with the durations.
  std::int64_t fires = 0;
  std::int64_t historical_fires = 0;
  double ks_distance = 0;  ///< This is the Kolmogorov-Smirnov distance between the two sets of sizes.
  double mean_ha = 0;
  double historical_mean_ha = 0;
};

/// A RateCalibration is the factor on all spread rates with which a fire best matches an observed one. Only
/// the root has the scores.
struct RateCalibration {
  double factor = 1;
  std::vector<Agreement> scores;  ///< With that factor, at each time of the observations.
  Agreement before;               ///< With the case's own factor, at the last of those times.
};

/// A SeasonCalibration is the rate factor and the containment with which synthetic seasons best match a
/// record.
struct SeasonCalibration {
  double factor = 1;
  double containment_probability = 0;
  double after_spread = 0;
  double ks_distance = 0;
  double min_size_ha = 0;  ///< Only fires of at least this size count, in the distance and in the areas.
  double hectares_per_season = 0;
  double historical_hectares_per_season = 0;
};

/// A WindResult describes a solved wind.
struct WindResult {
  Grid mesh;
  WindStatistics statistics;
  std::optional<Speedup> speedup;
  double fastest_ms = 0;  ///< Only the root knows the highest speed.
  WindField field;        ///< The field covers the whole mesh if there is no output folder.
};

/// A CheckResult says how a case was understood, and what it would cost without a GPU.
struct CheckResult {
  std::string resolved_case;
  std::string crs_name;
  JobSize size;
  PhaseSeconds seconds;
  double memory_bytes = 0;  ///< This is the estimated peak of one rank.
  double disk_bytes = 0;
  std::size_t min_budget_bytes = 0;  ///< One rank cannot run the case with less.
  double busy_share = 1;             ///< The pilots had a core for this share of their time.
  /// These are what `--backend auto` would choose, if each rank had a GPU and the case has such work.
  std::optional<DeviceChoice> wind_device;
  std::optional<DeviceChoice> fire_device;
};

}  // namespace burnscape

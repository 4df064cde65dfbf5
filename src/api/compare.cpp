#include "api/burnscape.hpp"
#include "api/comparison_report.hpp"
#include "api/map_furniture.hpp"
#include "api/run_files.hpp"
#include "api/summary.hpp"
#include "base/hash.hpp"
#include "comm/collectives.hpp"
#include "io/case/resolved_case.hpp"
#include "io/tables/text_output.hpp"
#include "run/paired_engine.hpp"

namespace burnscape {
namespace {

constexpr std::array measure_names{"mean_area_ha", "assets_hit", "value_change"};
using Measures = std::array<double, measure_names.size()>;

/// A PairSummer adds up the measures of the fires, or the whole seasons, that come to one rank.
struct PairSummer {
  /// Series 0 is the base, and each other is a case's difference from it.
  struct Series {
    std::array<WeightedSums, measure_names.size()> measures{};
    std::int64_t fires = 0;
  };

  const Inputs& base;
  RecordUnits units;
  std::vector<Series> series;
  std::uint64_t weight = 0;

  void add(Range own, const Records& records) {
    std::vector<Measures> sample(series.size());
    const auto close_sample = [&](std::uint64_t sampled_weight) {
      for (std::size_t index = 0; index < series.size(); ++index) {
        for (std::size_t measure = 0; measure < measure_names.size(); ++measure)
          series[index].measures[measure].add(std::exchange(sample[index][measure], 0),
                                              static_cast<double>(sampled_weight));
      }
    };
    const bool by_season = units.count > 0;
    std::int64_t season = own.begin;
    for (const FireRecord& fire : records.fires) {
      for (; by_season && season < units.unit_of(fire.ignition); ++season) close_sample(1);
      add_fire(fire, records, sample);
      weight += base.weight_of(fire);
      if (!by_season) close_sample(base.weight_of(fire));
    }
    for (; by_season && season < own.end; ++season) close_sample(1);
  }

  void add_fire(const FireRecord& fire, const Records& records, std::vector<Measures>& sample) {
    const auto add_to = [&](int index, std::int64_t cells, std::int64_t hits, double change) {
      sample[index][0] += static_cast<double>(cells) * base.grid().cell_area_ha();
      sample[index][1] += static_cast<double>(hits);
      sample[index][2] += change;
      ++series[index].fires;
    };
    const std::int64_t hits = std::ssize(records_of(records.hits, fire.ignition));
    const double change = value_change_of(records, fire.ignition);
    add_to(0, fire.cells, hits, change);
    for (const PairRecord& pair : records_of(records.pairs, fire.ignition))
      add_to(1 + pair.alternative, pair.cells - fire.cells, pair.assets_hit - hits,
             pair.value_change - change);
  }
};

/// A Comparer holds the steps of `compare`. Every call is collective.
struct Comparer {
  Context& context;
  const PairedCases& cases;
  const RunOptions& options;
  const Inputs& base = cases.base;
  PairLayers layers{static_cast<int>(cases.others.size()), base.fires.is_weighted()};
  Comparison result{options.output.folder};
  std::map<const PairedCase*, WindDriver> own_winds;

  [[nodiscard]] Work work() const {
    Digest digest = Digest().add(case_id_of(context.comm, base));
    for (const PairedCase& other : cases.others) {
      digest.add(case_id_of(context.comm, other.inputs)).add(other.inputs.fires.digest).add_text(other.name);
      if (other.inputs.fires.asset_cells) digest.add(other.inputs.fires.asset_cells->fingerprint());
    }
    return {
        "compare",
        fmt::format("{:016x}", digest.value()),
        fmt::format("{:016x}", base.fires.digest),
        {"difference.tif", "difference_standard_error.tif", "comparison.csv", "report.html", "summary.json"}};
  }

  EngineMaker choose_engine(const SpreadProblems& problems, const FireWind& wind, int reach) {
    std::vector<Alternative> alternatives;
    for (const PairedCase& other : cases.others) {
      const Inputs& inputs = other.inputs;
      const WindSource at_20ft = other.has_own_weather
                                     ? own_winds
                                           .try_emplace(&other, context, inputs, WindOptions{options.output},
                                                        checkpoint_folder(options.output.folder), &base)
                                           .first->second.for_fires(reach)
                                           .at_20ft
                                     : wind.at_20ft;
      alternatives.push_back(
          {make_spread_problems(inputs.settings, inputs.scenarios, base.fires.is_weighted(),
                                *inputs.landscape, at_20ft, inputs.local),
           inputs.fires.products, other.changed});
    }
    return [this, problems, alternatives](const BurnOptions& burning) {
      return make_paired_engine(problems, alternatives, layers, burning);
    };
  }

  /// Fills in the result's measures, and returns the estimator of the maps.
  PairedEstimator sum_up(const Burned& burned) {
    Communicator& comm = context.comm;
    PairSummer own{base, record_units_of(base, burned.passes),
                   std::vector<PairSummer::Series>(1 + cases.others.size())};
    share_records(comm, *burned.tally, own.units,
                  [&](Range units, const Records& records) { own.add(units, records); });
    std::vector<PairSummer::Series> all(own.series.size());
    for (std::size_t index = 0; const PairSummer::Series& part : all_gather(comm, own.series)) {
      PairSummer::Series& sum = all[index++ % all.size()];
      sum.fires += part.fires;
      for (std::size_t measure = 0; measure < measure_names.size(); ++measure)
        sum.measures[measure].add(part.measures[measure]);
    }
    result.fires = all.front().fires;
    require_all_fires(base, burned, result.fires, result.folder);
    for (std::size_t index = 1; const PairedCase& other : cases.others) {
      const PairSummer::Series& sum = all[index++];
      Comparison::Other& row = result.others.emplace_back(Comparison::Other{other.name, sum.fires});
      const OutputSettings& first = base.settings.output;
      const OutputSettings& second = other.inputs.settings.output;
      const std::array is_wanted{true, first.assets || second.assets,
                                 !first.values.empty() || !second.values.empty()};
      for (std::size_t measure = 0; measure < measure_names.size(); ++measure) {
        const double before = all.front().measures[measure].mean();
        const WeightedSums& change = sum.measures[measure];
        if (is_wanted[measure])
          row.measures.push_back({measure_names[measure], before, before + change.mean(), change.mean(),
                                  change.standard_error()});
      }
    }
    const Estimator estimator = base.fires.estimator(burned.passes, sum_over_ranks(comm, own.weight));
    result.is_annual = estimator.is_annual();
    return {estimator, layers, all.front().measures.front().ww};
  }

  [[nodiscard]] std::vector<MapField> fields_of(const PairedEstimator& estimator) const {
    using Difference = PairedEstimator::Difference;
    std::vector<MapField> fields;
    for (const auto member : {&Difference::value, &Difference::standard_error}) {
      const bool is_error = member == &Difference::standard_error;
      const std::string stem = is_error ? "difference_standard_error" : "difference";
      for (int other = 0; other < layers.alternatives; ++other) {
        const std::string& name = cases.others[other].name;
        const auto values = [estimator, member, other](const TileSums& sums) {
          return tabulate(sums.counts.box(), [&](Cell cell) {
            return static_cast<float>(estimator.at(sums, other, cell).*member);
          });
        };
        fields.push_back({.dataset = fmt::format("{}_{}", stem, other + 1),
                          .file = stem + ".tif",
                          .title = (is_error ? "Standard error: " : "Change in burn probability: ") + name,
                          .meaning = fmt::format("{}: {}its {} burn probability minus the base's", name,
                                                 is_error ? "standard error of " : "", estimator.base.kind()),
                          .values = values,
                          .is_pictured = !is_error || layers.alternatives <= 2});
      }
    }
    return fields;
  }

  void write_table(const std::filesystem::path& path) const {
    std::string text = "case,measure,base,other,difference,standard_error\n";
    for (const Comparison::Other& other : result.others) {
      for (const ComparedMeasure& one : other.measures)
        text += fmt::format("{},{},{:.10g},{:.10g},{:.10g},{:.7g}\n", as_text_cell(other.name), one.name,
                            one.base, one.other, one.difference, one.standard_error);
    }
    write_text(path, text);
  }

  void summarise(const Burned& burned, const Estimator& estimator) {
    Json& summary = result.summary = {{"fires", result.fires},
                                      {"fires_in_case", base.fires.count},
                                      {"probability", estimator.kind()},
                                      {"complete", burned.complete}};
    if (estimator.is_annual()) summary["seasons"] = std::llround(estimator.total);
    for (const Comparison::Other& other : result.others) {
      summary["cases"].push_back(other.name);
      summary["fires_burned_again"].push_back(other.fires_burned_again);
    }
    summary.update(summary_of(context, burned.seconds, burned.wind.statistics, burned.wind.speedup));
    summary["numerics"] = burned.numerics;
  }

  void finish(Burned& burned) {
    const Stopwatch writing;
    context.observer.begin(Phase::write, "writing the differences");
    const PairedEstimator estimator = sum_up(burned);
    // result.h5 is only a step to the GeoTIFFs here, and a comparison's tally has none of a run's layers.
    Estimator kind = estimator.base;
    kind.layers = {};
    const ResultHeading heading{result.fires, 0, broadcast(context.comm, resolved_case(base.settings)), kind,
                                fields_of(estimator)};
    write_maps(context, base, burned, heading, {layers.count(), kind.scarred_seasons(), layers},
               [](const TileSums& /*sums*/, const Raster<std::uint8_t>& /*mapped*/) {});
    std::vector<MapFurniture> furniture;
    agree_on_errors(context.comm, [&] {
      for (const PairedCase& other : cases.others)
        furniture.emplace_back(furniture_of(other.inputs)).units = {base.settings.output.us_units};
    });
    const std::vector<std::string> pictures = draw_maps(
        context, base, burned.folder, heading, "in percentage points, " + caption_of(base, heading),
        [&](std::size_t field) -> const MapFurniture& { return furniture[field % furniture.size()]; });
    burned.seconds.write = writing.seconds();
    summarise(burned, kind);
    on_root(context.comm, [&] {
      write_table(burned.folder / "comparison.csv");
      write_comparison_report(context, cases, burned, result, heading, pictures);
      write_json(burned.folder / "summary.json", result.summary);
    });
  }
};

}  // namespace

Comparison compare(Context& context, std::vector<LoadedCase> cases, const RunOptions& options) {
  if (options.output.folder.empty()) throw InputError("a comparison needs an output folder");
  const PairedCases opened =
      without_deadline(context, options.late_map, [&] { return PairedCases(context, std::move(cases)); });
  Comparer comparer{context, opened, options};
  OutputTransaction transaction(context.comm, opened.base.watch, options.output, comparer.work());
  comparer.result.was_done = !burn_and_publish(context, opened.base, options, opened.base.fires.products,
                                               transaction, std::bind_front(&Comparer::finish, &comparer),
                                               std::bind_front(&Comparer::choose_engine, &comparer));
  return comparer.result;
}

}  // namespace burnscape

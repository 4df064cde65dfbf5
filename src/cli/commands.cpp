#include "cli/commands.hpp"

#include <fmt/ranges.h>

#include "api/burnscape.hpp"
#include "api/page_files.hpp"
#include "comm/collectives.hpp"
#include "io/checkpoint/durable_files.hpp"
#include "io/checkpoint/wind_folder_cache.hpp"
#include "io/tables/text_output.hpp"
#include "launch/job_estimate.hpp"
#include "launch/submission.hpp"
#include "model/periods.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

std::string describe(const PhaseSeconds& seconds) {
  return fmt::format("read {}, wind {}, fire {}, write {}", format_duration(seconds.read),
                     format_duration(seconds.wind), format_duration(seconds.fire),
                     format_duration(seconds.write));
}

std::string describe_done(const fs::path& folder) {
  return folder.string() + " already holds this case, done; --overwrite runs it again";
}

std::string describe(const Agreement& agreement) {
  return fmt::format("an overlap of {:.2f}, and {:.2f} times its area", agreement.overlap(),
                     agreement.area_ratio());
}

std::string describe(const RateCalibration& fit, const fs::path& folder) {
  return fmt::format(
      "A rate factor of {0:g} fits the observed fire best, with {1}.\nThe case as it stands has {2}.\n"
      "Use it with --set fire.rate_factors.all={0:g}, or run {3}",
      fit.factor, describe(fit.scores.back()), describe(fit.before), (folder / "calibrated.yaml").string());
}

std::string describe(const RunResult& result, double total_s) {
  if (result.was_done) return describe_done(result.folder);
  const FireTotals& totals = result.totals;
  const std::string agreement =
      result.scores.empty()
          ? ""
          : "Against the observed fire: " + describe(result.scores.back()) + "; see agreement.png.\n";
  return fmt::format(
      "{} burned {}, {:.1f} ha each on average; {} reached the edge.\n{}{} in all: {}.\n"
      "The map of {} probability is {}, and report.html there describes the run.",
      counted(totals.fires, "fire"), counted(totals.burned_cells, "cell"),
      static_cast<double>(totals.burned_cells) / static_cast<double>(totals.fires) *
          result.grid.cell_area_ha(),
      with_thousands(totals.reached_edge), agreement, format_duration(total_s), describe(result.seconds),
      result.heading.estimator.kind(), (result.folder / "burn_probability.png").string());
}

std::string compare_command(Context& context, const Flags& flags) {
  std::vector<LoadedCase> cases{load_case(context, flags.source)};
  for (const std::string& path : flags.other_cases) {
    CaseText source = flags.source;
    source.path = path;
    cases.push_back(load_case(context, source));
  }
  const Comparison result = compare(context, std::move(cases), flags.run);
  if (result.was_done) return describe_done(result.folder);
  std::string text;
  for (const Comparison::Other& other : result.others) {
    text += fmt::format("{}: {} of {} burned again.\n", other.name, with_thousands(other.fires_burned_again),
                        counted(result.fires, "fire"));
    for (const ComparedMeasure& one : other.measures)
      text += fmt::format(
          "  {} a {}: from {:.5g} to {:.5g}, a difference of {:.4g} with a standard error of {:.2g}\n",
          one.name, result.is_annual ? "season" : "fire", one.base, one.other, one.difference,
          one.standard_error);
  }
  return fmt::format("{}{} in all. See {}", text, format_duration(context.since_start.seconds()),
                     (result.folder / "report.html").string());
}

std::string describe(const CalibrationResult& fit, const fs::path& folder) {
  std::string text;
  for (const auto& [duration_s, weight] : fit.weight_by_duration_s)
    text += fmt::format("{:5.1f}%  {:g} min\n", 100 * weight, duration_s / units::minute);
  return fmt::format(
      "{}These durations size {} like the {} historical ones, to a Kolmogorov-Smirnov distance of {:.3f}.\n"
      "The mean is {:.1f} ha, for a historical {:.1f} ha.\nUse them with --set weather.scenarios={}",
      text, counted(fit.fires, "fire"), with_thousands(fit.historical_fires), fit.ks_distance, fit.mean_ha,
      fit.historical_mean_ha, fs::absolute(folder / "scenarios.csv").string());
}

std::string describe(const SeasonCalibration& fit, const fs::path& folder) {
  return fmt::format(
      "A rate factor of {:g} fits the record best, with a containment of {:g} on quiet days and {:g} after "
      "spread.\n"
      "Among fires of at least {:.4g} ha, the Kolmogorov-Smirnov distance is {:.3f}, and {} ha burn in a "
      "season, for a "
      "historical {} ha.\nRun {}",
      fit.factor, fit.containment_probability, fit.after_spread, fit.min_size_ha, fit.ks_distance,
      with_thousands(std::llround(fit.hectares_per_season)),
      with_thousands(std::llround(fit.historical_hectares_per_season)),
      (folder / "calibrated.yaml").string());
}

std::string describe_climate(const Json& found, const fs::path& folder) {
  const auto number = [](const Json& root, const char* path) {
    return root.at(Json::json_pointer(path)).get<double>();
  };
  std::string text =
      found.contains("all_zones")
          ? ""
          : fmt::format("The index's percentiles 80, 90 and 97 are {:.1f}, {:.1f} and {:.1f}.\n",
                        number(found, "/percentiles/80"), number(found, "/percentiles/90"),
                        number(found, "/percentiles/97"));
  if (const Json& whole = found.value("all_zones", found); whole["record"].contains("fires_per_season"))
    text += fmt::format("The record has {:.4g} large fires a year, and the synthetic seasons have {:.4g}.\n",
                        number(whole, "/record/fires_per_season/mean"),
                        number(whole, "/simulated/fires_per_season/mean"));
  return text + "See " + (folder / "climate.png").string() + ", and daily.csv and climate.json there.";
}

std::string describe(const WindResult& result) {
  const WindStatistics& done = result.statistics;
  std::string text = fmt::format("{} x {} columns of {:g} m, {} in {}{}; the fastest wind is {:.1f} m/s.\n",
                                 result.mesh.columns, result.mesh.rows, result.mesh.cell_m,
                                 counted(done.solves, "solve"), counted(done.iterations, "iteration"),
                                 done.reused > 0 ? fmt::format(", and {} from the cache", done.reused) : "",
                                 result.fastest_ms);
  if (result.speedup)
    text +=
        fmt::format("The terrain speeds the wind up by as much as {:.1f} times.\n", result.speedup->largest);
  if (done.station_misfit_ms)
    text += fmt::format("Stations are matched to {:.2f} m/s.\n", *done.station_misfit_ms);
  if (done.cross_check)
    text += fmt::format("PETSc differs by {:.1e} in the product and {:.1e} in the solution.\n",
                        done.cross_check->product, done.cross_check->solution);
  return text;
}

std::string describe_landscape(const Inputs& inputs, const CheckResult& checked) {
  const Grid& grid = inputs.grid();
  const LandscapeScan& scan = inputs.scan;
  std::string text = fmt::format(
      "# grid: {} x {} cells of {:g} m, {}\n# cells: {} with data, {} burnable; elevation {:.0f} to {:.0f} "
      "m\n",
      grid.columns, grid.rows, grid.cell_m, checked.crs_name, with_thousands(scan.mapped_cells),
      with_thousands(scan.burnable_cells()), scan.lowest_m, scan.highest_m);
  for (const std::string& line : inputs.landscape->layers().description()) text += "# " + line + "\n";
  if (inputs.landscape->layer(Layer::fuel) == nullptr) return text;
  std::vector<std::string> shares;
  for (const auto& [fuel, cells] : scan.fuel_cells) {
    const LandscapeSettings& landscape = inputs.settings.landscape;
    const std::string name =
        landscape.is_fbp ? name_of_fbp_fuel(fuel)
        : fuel >= first_formula_fuel
            ? fmt::format("{} by formula", landscape.formula_codes[fuel - first_formula_fuel])
            : std::to_string(fuel);
    shares.push_back(fmt::format(
        "{} ({:.1f}%)", name, 100.0 * static_cast<double>(cells) / static_cast<double>(scan.mapped_cells)));
  }
  return fmt::format("{}# fuel models: {}\n", text, fmt::join(shares, ", "));
}

std::string describe_job(const Context& context, const Inputs& inputs, const CheckResult& checked) {
  const Weather& weather = inputs.settings.weather;
  std::string text;
  if (const Grid& mesh = inputs.wind.mesh; inputs.settings.wind.model == WindModel::terrain)
    text += fmt::format("# wind mesh: {} x {} columns of {:g} m; patches to solve: {}\n", mesh.columns,
                        mesh.rows, mesh.cell_m, with_thousands(checked.size.wind_patches));
  if (inputs.purpose == Purpose::run) {
    text += fmt::format("# fires: {}, of which {} start on fuel\n", with_thousands(inputs.fires.count),
                        with_thousands(std::min(inputs.fires.count, inputs.scan.burnable_fires)));
    if (inputs.seasons)
      text += fmt::format("# seasons: {}, from {}\n", with_thousands(inputs.fires.seasons),
                          counted(inputs.seasons->climate.zone_count(), "record"));
    if (weather.changes())
      text += fmt::format("# periods: {} in the first scenario\n",
                          periods_of(inputs.scenarios[0], weather).size());
    if (weather.scenario_file)
      text += fmt::format("# scenarios: {}, with {} distinct winds and moistures\n", inputs.scenarios.size(),
                          inputs.scenarios.distinct_conditions());
  }
  for (const auto& [work, choice] :
       {std::pair("the wind", checked.wind_device), {"the fires", checked.fire_device}}) {
    if (choice)
      text += fmt::format("# with a GPU for each rank, --backend auto takes {} for {}: {}\n",
                          choice->takes_gpu ? "it" : "the CPU", work, choice->reason);
  }
  constexpr std::array commands{"wind", "wind and behavior", "wind, behavior and run"};
  return fmt::format(
      "{}# estimated time: {} on {} of {}, without a GPU ({})\n# estimated memory: {} a rank, of a budget of "
      "{}\n"
      "# estimated disk: {}\n# The case is valid for {}.",
      text, format_duration(checked.seconds.total()), counted(context.comm.size(), "rank"),
      counted(context.resources.backend.threads(), "thread"), describe(checked.seconds),
      format_size(checked.memory_bytes), format_size(static_cast<double>(inputs.memory.budget())),
      format_size(checked.disk_bytes), commands.at(static_cast<std::size_t>(inputs.purpose)));
}

void check_command(Context& context, Console& console, const Flags& flags) {
  const fs::path folder = flags.description_folder;
  const auto purpose = folder.empty() ? std::nullopt : std::optional(Purpose::run);
  const Inputs inputs = open_inputs(context, load_case(context, flags.source, purpose), false);
  // Unless the budget is stated for this very job, this machine's memory says nothing of the run's.
  const CheckResult checked = check(
      context, inputs,
      {flags.memory_bytes && folder.empty(), folder.empty() ? "" : folder / "ground.png", flags.is_brief});
  on_root(context.comm, [&] {
    console.report(checked.resolved_case + describe_landscape(inputs, checked) +
                   describe_job(context, inputs, checked));
    if (folder.empty()) return;
    const JobEstimate estimate{.size = checked.size,
                               .passes = inputs.fires.plan->passes(),
                               .busy_share = checked.busy_share,
                               .least_memory_bytes = checked.min_budget_bytes,
                               .columns = inputs.grid().columns,
                               .rows = inputs.grid().rows,
                               .cells_per_pixel = inputs.scan.hillshade.sampling().side};
    write_json(folder / "estimate.json", nlohmann::json(estimate));
    write_json(folder / "frame.json", map_frame(inputs));
    write_text(folder / "resolved.yaml", checked.resolved_case);
  });
}

/// Returns the words of the `burnscape run` that a submitted job starts.
std::vector<std::string> run_command_of(const Flags& flags) {
  constexpr std::array backends{"auto", "cpu", "cuda"};
  std::vector<std::string> words{fs::read_symlink("/proc/self/exe"), "run", fs::absolute(flags.source.path)};
  words.insert(words.end(), {"-o", fs::absolute(flags.run.output.folder)});
  words.push_back(fmt::format("--backend={}", backends.at(static_cast<std::size_t>(flags.backend))));
  words.push_back(fmt::format("--checkpoint-every={:.10g}s", flags.run.checkpoint_every_s));
  for (const std::string& setting : flags.source.overrides) words.insert(words.end(), {"--set", setting});
  if (!flags.wind_cache.empty()) words.insert(words.end(), {"--wind-cache", fs::absolute(flags.wind_cache)});
  return words;
}

void submit_command(Context& context, Console& console, const Flags& flags,
                    const std::vector<std::string>& environment) {
  if (context.comm.size() > 1) throw InputError("run `burnscape submit` alone, without mpirun or srun");
  const OutputOptions& output = flags.run.output;
  LoadedCase loaded = load_case(context, flags.source);
  // Only the whole landscape tells whether a folder's work is this case's.
  const bool is_afresh = output.overwrite || !fs::exists(output.folder);
  std::optional<JobNeeds> needs = is_afresh ? measure_sample(context, loaded) : std::nullopt;
  if (!needs) {
    const Inputs inputs = open_inputs(context, std::move(loaded));
    if (holds_finished_run(context, inputs, output)) return console.report(describe_done(output.folder));
    console.begin(Phase::pilot, "running a pilot");
    needs = measure_job(context, inputs);
  }
  Submission job({run_command_of(flags), flags.partition, flags.account, flags.threads, flags.memory_bytes,
                  flags.deadline_s.value_or(0), context.since_start, flags.backend == BackendChoice::cuda,
                  output.overwrite, flags.dry_run},
                 environment, console);
  const std::string script = job.plan(*needs);
  if (flags.dry_run) return fmt::print("{}", script);
  make_folder(output.folder);
  const fs::path path = fs::absolute(output.folder) / "burnscape.sbatch";
  write_text(path, script);
  console.report(fmt::format("Submitted batch job {0}; its log will be {1}{0}.out", job.submit(path),
                             (path.parent_path() / "slurm-").string()));
}

}  // namespace

void carry_out(Context& context, Console& console, Flags flags, const std::vector<std::string>& environment) {
  WindFolderCache wind_cache(flags.wind_cache);
  if (!flags.wind_cache.empty()) flags.run.output.wind_cache = &wind_cache;
  const OutputOptions& output = flags.wind.output = flags.run.output;
  const auto load = [&](Purpose purpose) { return load_case(context, flags.source, purpose); };
  switch (flags.command) {
    case Command::run: {
      const RunResult result =
          flags.replay ? replay(context, load(Purpose::run), *flags.replay, flags.run)
                       : run(context,
                             without_deadline(context, flags.run.late_map,
                                              [&] { return open_inputs(context, load(Purpose::run)); }),
                             flags.run);
      return console.report(describe(result, context.since_start.seconds()));
    }
    case Command::compare:
      return console.report(compare_command(context, flags));
    case Command::calibrate:
      return console.report(std::visit([&](const auto& fit) { return describe(fit, output.folder); },
                                       calibrate_case(context, load(Purpose::run), flags.sizes, flags.run)));
    case Command::climate:
      return console.report(
          describe_climate(climate(context, load(Purpose::climate), output), output.folder));
    case Command::wind: {
      const WindResult result = wind(context, open_inputs(context, load(Purpose::wind)), flags.wind);
      return console.report(fmt::format("{}{} in all. The wind is in {}", describe(result),
                                        format_duration(context.since_start.seconds()),
                                        output.folder.string()));
    }
    case Command::behavior: {
      const Inputs inputs = open_inputs(context, load(Purpose::behavior));
      behavior(context, inputs, output);
      return console.report("The behaviour of " + counted(inputs.scan.mapped_cells, "cell") + " is in " +
                            output.folder.string());
    }
    case Command::table:
      return on_root(context.comm, [&] {
        fmt::print("{}", behavior_table(flags.table_path, flags.table_conventions, flags.table_system));
      });
    case Command::init:
      return on_root(context.comm, [&] { fmt::print("{}", draft_case(flags.source.path, console)); });
    case Command::check:
      return flags.preview_folder.empty() ? check_command(context, console, flags)
                                          : preview_landscape(context, flags.source, flags.preview_folder);
    case Command::submit:
      return submit_command(context, console, flags, environment);
  }
}

}  // namespace burnscape

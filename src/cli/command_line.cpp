#include "cli/command_line.hpp"

#include <filesystem>
#include <ranges>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "launch/slurm.hpp"

namespace burnscape {
namespace {

/// Adds an option whose value is one of some words, in any letter case.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& value,
                        const std::map<std::string, Value>& words, const std::string& help) {
  // CLI11 is slow to compile, so all choices share one instantiation of its validator.
  std::vector<std::string> names(words.size());
  std::ranges::copy(std::views::keys(words), names.begin());
  return command
      .add_option_function<std::string>(
          name, [&value, words](const std::string& word) { value = words.at(word); }, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

/// Adds an option whose value is a positive number and its unit.
template <class Value>
CLI::Option* add_quantity(CLI::App& command, const std::string& name, Value& value, Dimension dimension,
                          const std::string& example, const std::string& help) {
  const auto parse = [&value, name, dimension, example](const std::string& text) {
    const double quantity = parse_quantity(text, dimension).value_or(0);
    if (quantity <= 0 || quantity > 1e15)
      throw CLI::ValidationError(
          fmt::format("{} is '{}'; give a positive number and a unit, as in {}", name, text, example));
    value = quantity;
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name(example);
}

void add_run_options(CLI::App& command, Flags& flags, const std::string& deadline_help) {
  add_quantity(command, "--checkpoint-every", flags.run.checkpoint_every_s, Dimension::time, "5min",
               "How often finished work is made safe (default: 5min)");
  add_quantity(command, "--deadline", flags.deadline_s, Dimension::time, "30min", deadline_help);
}

void add_submit_options(CLI::App& submit, Flags& flags) {
  add_run_options(submit, flags, "The time from now by which the map is wanted, the queue included");
  submit.get_option("--deadline")->required();
  const CLI::Validator slurm_name(
      [](const std::string& name) {
        return is_slurm_name(name) ? "" : "use one name, of letters, digits and _-.@";
      },
      "");
  submit.add_option("--partition", flags.partition, "SLURM's partition (default: the cluster's)")
      ->check(slurm_name);
  submit.add_option("--account", flags.account, "SLURM's account")->check(slurm_name);
  submit.add_flag("--dry-run", flags.dry_run, "Print the batch script, and submit nothing");
}

void add_confinement(CLI::App& command, Flags& flags) {
  command
      .add_option("--confine", flags.confinement,
                  "For a stranger's case: touch no file outside a folder, and no network")
      ->check(CLI::ExistingDirectory)
      ->type_name("DIR");
}

CLI::App& add_command(CLI::App& app, Flags& flags, Command kind, const std::string& name,
                      const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.callback([&flags, kind] { flags.command = kind; });
  command.add_option("case", flags.source.path, "The case file")
      ->type_name("CASE.yaml")
      ->required(kind != Command::behavior);
  command
      .add_option("--set", flags.source.overrides,
                  "Change a setting, as in weather.wind_speed=20km/h; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--threads", flags.threads, "Threads for each rank (default: its share of the node)")
      ->check(CLI::Range(1, 4096));
  add_quantity(command, "--memory", flags.memory_bytes, Dimension::memory, "2GB",
               "Memory for each rank (default: its share of the node)");
  command.add_flag("-q,--quiet", flags.quiet, "Print only warnings and errors");
  command.add_option("--events", flags.events_path, "Append progress, warnings and errors as JSON lines")
      ->type_name("FILE");
  if (kind == Command::check || kind == Command::run || kind == Command::compare)
    add_confinement(command, flags);
  if (kind == Command::check)
    command
        .add_option("--describe", flags.description_folder,
                    "Check it for a run, and write what the service needs in a folder")
        ->check(CLI::ExistingDirectory)
        ->type_name("DIR");
  if (kind == Command::check) {
    command.add_flag("--brief", flags.is_brief, "Answer at once, with a rougher estimate");
    return command;
  }
  const bool computes = kind != Command::climate;
  if (computes)
    add_choice(
        command, "--backend", flags.backend,
        {{"auto", BackendChoice::automatic}, {"cpu", BackendChoice::cpu}, {"cuda", BackendChoice::cuda}},
        "Where to compute (default: auto, a GPU where it looks faster than the cores)");
  command
      .add_option_function<std::string>(
          "-o,--output", [&flags](const std::string& folder) { flags.run.output.folder = folder; },
          "The output folder (default: <case name>-out)")
      ->type_name("DIR");
  if (computes)
    command.add_option("--wind-cache", flags.wind_cache, "Keep wind solves in a folder, and reuse them")
        ->type_name("DIR");
  command.add_flag("--overwrite", flags.run.output.overwrite,
                   "Start afresh, and replace the folder's results");
  return command;
}

void add_table_options(CLI::App& behavior, Flags& flags) {
  CLI::Option* table =
      behavior
          .add_option("--table", flags.table_path, "Print one row of behaviour for each row of a CSV file")
          ->type_name("IN.csv");
  for (const char* name :
       {"case", "--set", "--output", "--overwrite", "--backend", "--wind-cache", "--memory"})
    table->excludes(behavior.get_option(name));
  add_choice(behavior, "--conventions", flags.table_conventions,
             {{"flammap", FireConventions::flammap}, {"behave", FireConventions::behave}},
             "Whose conventions the table follows (default: flammap)")
      ->needs(table);
  add_choice(
      behavior, "--system", flags.table_system,
      {{"rothermel", TableSystem::rothermel}, {"fbp", TableSystem::fbp}, {"fwi", TableSystem::fwi}},
      "The table's system: Rothermel's, or the Canadian fire behaviour or fire weather (default: rothermel)")
      ->needs(table);
}

}  // namespace

std::optional<Flags> parse_command_line(int argc, char** argv, bool speaks) {
  Flags flags;
  CLI::App app("Wildfire burn-probability maps. Run alone, under mpirun or under srun.", "burnscape");
  app.set_version_flag("--version", "burnscape " BURNSCAPE_VERSION);
  app.require_subcommand(1);
  app.footer(
      "To begin:\n  burnscape init ridge.lcp > ridge.yaml\n  burnscape check ridge.yaml\n  burnscape run "
      "ridge.yaml\n\nThe exit status is 0 when done, 2 for bad input, 75 when stopped early and resumable, "
      "and otherwise 1.");
  CLI::App& init = *app.add_subcommand(
      "init", "Print a commented case for a landscape, or for a run file of FARSITE, FlamMap, MTT or Randig");
  add_confinement(init, flags);
  init.callback([&] { flags.command = Command::init; })
      ->add_option("file", flags.source.path, "The landscape, the run file or a command file")
      ->type_name("FILE")
      ->required();
  CLI::App& run =
      add_command(app, flags, Command::run, "run", "Solve the wind, burn the fires and write the map");
  add_run_options(run, flags, "Finish within this time, with fewer fires if need be");
  run.add_option("--progress", flags.progress_path, "Keep the phase and the share done in a file")
      ->type_name("FILE");
  run.add_option("--replay", flags.replay,
                 "Burn one fire of the output folder's fires.csv again, alone, into fire-N/ there")
      ->type_name("N");
  CLI::App& compare =
      add_command(app, flags, Command::compare, "compare",
                  "Burn the same fires on a base and on other cases, and write the differences");
  compare.add_option("others", flags.other_cases, "The cases to compare with the first")
      ->type_name("OTHER.yaml")
      ->required();
  compare.get_option("--output")->description("The output folder (default: <case name>-compare)");
  add_run_options(compare, flags, "Finish within this time, with fewer fires if need be");
  for (CLI::App* command : {&run, &compare})
    command
        ->add_flag("--late-map", flags.run.late_map,
                   "If not one pass of fires fits the deadline, burn one all the same")
        ->needs("--deadline");
  CLI::App& calibrate = add_command(
      app, flags, Command::calibrate, "calibrate",
      "Fit durations or a history's containment to past fires' sizes, or the rate factor to output.observed");
  calibrate
      .add_option("--sizes", flags.sizes.sizes_path,
                  "A CSV with a column area_ha or acres, to which durations are fitted")
      ->type_name("FILE");
  add_quantity(calibrate, "--min-size", flags.sizes.min_size_m2, Dimension::area, "100acres",
               "Leave out smaller fires, past and simulated alike");
  add_run_options(calibrate, flags, "Finish within this time, with fewer fires if need be");
  add_submit_options(add_command(app, flags, Command::submit, "submit",
                                 "Size a SLURM job to meet a deadline, and submit it"),
                     flags);
  add_command(app, flags, Command::check, "check",
              "Validate a case, print what was understood, and estimate time, memory and disk")
      .add_option("--preview", flags.preview_folder,
                  "Read only the landscape, and write a picture of its fuels in a folder")
      ->check(CLI::ExistingDirectory)
      ->excludes("--describe")
      ->type_name("DIR");
  add_command(app, flags, Command::climate, "climate",
              "Work out a history's fire danger, and set the record beside synthetic seasons");
  CLI::App& wind = add_command(app, flags, Command::wind, "wind", "Write only the wind field");
  add_choice(wind, "--solver", flags.wind.solver,
             {{"multigrid", WindSolver::multigrid},
              {"column", WindSolver::column},
              {"jacobi", WindSolver::jacobi},
              {"petsc", WindSolver::petsc}},
             "The solver (default: multigrid)");
  wind.add_flag("--cross-check", flags.wind.cross_check,
                "Solve with PETSc too, and fail if the two disagree");
  wind.add_flag("--atm", flags.wind.atm, "Also write the ASCII grids and .atm that FARSITE and FlamMap read");
  add_table_options(
      add_command(app, flags, Command::behavior, "behavior", "Write the head-fire behaviour of every cell"),
      flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (speaks) app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty())
      throw InputError(
          "name a command: init, run, compare, check, submit, calibrate, climate, wind or behavior; see "
          "`burnscape "
          "--help`");
    throw InputError(fmt::format("{}; see `burnscape {} --help`", error.what(),
                                 app.get_subcommands().front()->get_name()));
  }
  if (flags.source.path.empty() && flags.table_path.empty())
    throw InputError("name a case file, or a table with --table");
  if (!flags.table_path.empty()) flags.command = Command::table;
  if (flags.run.output.folder.empty())
    flags.run.output.folder = std::filesystem::path(flags.source.path).stem().string() +
                              (flags.command == Command::compare ? "-compare" : "-out");
  return flags;
}

}  // namespace burnscape

#include <cstdlib>

#include "base/errors.hpp"
#include "cli/command_line.hpp"
#include "cli/process.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/tables/text_file.hpp"
#include "launch/child_process.hpp"
#include "launch/machine_limits.hpp"

namespace burnscape {
namespace {

int default_threads(const MpiWorld& world) {
  const char* asked = std::getenv("OMP_NUM_THREADS");
  const int quota_share = group_limits().cores.value_or(INT32_MAX) / world.ranks_on_node();
  return std::max(1, asked != nullptr ? std::atoi(asked) : std::min(world.core_share(), quota_share));
}

/// Collective.
MemoryPlan plan_memory(MpiWorld& world, const Options& options, const Backend& backend, Console& console) {
  // Some clusters allot a token amount by default, and do not enforce it.
  constexpr double min_default_bytes = 400e6;
  const auto share =
      static_cast<double>(std::ranges::min(all_gather_one(world, memory_share_bytes(world.ranks_on_node()))));
  if (!options.memory_bytes && share < min_default_bytes) {
    console.warn(concat("each rank has only ", format_size(share), ", and may use up to ",
                        format_size(min_default_bytes), "; ask for more memory, or set --memory"));
  }
  const double budget = options.memory_bytes.value_or(std::max(share, min_default_bytes));
  return {static_cast<std::size_t>(budget), max_over_ranks(world, backend.threads()),
          max_over_ranks(world, backend.has_gpu() ? gpu_driver_bytes : 0)};
}

void dispatch(const Invocation& call) {
  switch (call.options.command) {
    case Command::run:
      run_command(call);
      break;
    case Command::init:
      init_command(call);
      break;
    case Command::check:
      check_command(call);
      break;
    case Command::wind:
      wind_command(call);
      break;
    case Command::calibrate:
      calibrate_command(call);
      break;
    case Command::submit:
      submit_command(call);
      break;
    case Command::behavior:
      (call.options.table_path.empty() ? behavior_command : table_command)(call);
      break;
  }
}

ExitStatus run_program(int argc, char** argv) {
  const Stopwatch since_start;
  const std::atomic<bool>& signalled = catch_stop_signals();
  const std::vector<std::string> environment = current_environment();
  MpiWorld world;
  Console console(Console::Verbosity::silent);
  try {
    const std::optional<Options> options = parse_command_line(argc, argv, world.is_root());
    if (!options) return ExitStatus::done;
    if (world.is_root())
      console = Console(options->quiet ? Console::Verbosity::warnings_only : Console::Verbosity::full);
    console.events() = EventFile(options->events_path);
    on_root(world, [&] { console.events().open(); });
    require_one_world(world.size());
    const bool runs = options->command == Command::run || options->command == Command::calibrate;
    if (!runs) release_stop_signals();
    agree_on_errors(world, [] {
      if (const char* target = std::getenv("BURNSCAPE_SIMD")) use_simd_target(target);
    });
    const bool computes = options->command != Command::check && options->command != Command::init &&
                          options->command != Command::submit && options->table_path.empty();
    const Backend backend(world, world.rank_on_node(), computes ? options->backend : BackendChoice::cpu,
                          options->threads > 0 ? options->threads : default_threads(world), console);
    const MemoryPlan memory = plan_memory(world, *options, backend, console);
    if (world.is_root()) console.keep_progress_in(options->progress_path);
    if (!options->confinement.empty()) {
      if (world.size() > 1) refuse("--confine is for one rank; use --threads");
      confine_inputs(options->confinement);
      confine_gdal();
      confine_process(options->confinement);
    }
    dispatch({*options, world, console, backend, since_start,
              runs ? StopCondition(signalled, since_start, options->deadline_s) : StopCondition(), memory,
              environment});
    return ExitStatus::done;
  } catch (const ExpectedError& error) {
    if (world.is_root()) console.error(error.what(), error.status());
    return error.status();
  } catch (const std::exception& error) {
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    console.error(concat("rank ", world.rank(), " failed while ", console.phase(), ": ",
                         no_memory ? "out of memory" : error.what()),
                  ExitStatus::failed);
    // Even one rank must not end MPI in order, as HDF5 then crashes on a file that it failed to write.
    world.abort(static_cast<int>(ExitStatus::failed));
    return ExitStatus::failed;
  }
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) { return static_cast<int>(burnscape::run_program(argc, argv)); }

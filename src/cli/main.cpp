#include <cstdlib>

#include "cli/command_line.hpp"
#include "comm/collectives.hpp"
#include "core/errors.hpp"

namespace burnscape {
namespace {

int default_threads(const MpiWorld& world) {
  const char* asked = std::getenv("OMP_NUM_THREADS");
  return std::max(1, asked != nullptr ? std::atoi(asked) : world.core_share());
}

void dispatch(const Invocation& call) {
  switch (call.options.command) {
    case Command::run:
      run_command(call);
      break;
    case Command::check:
      check_command(call);
      break;
    case Command::wind:
      wind_command(call);
      break;
    case Command::behavior:
      (call.options.table_path.empty() ? behavior_command : table_command)(call);
      break;
  }
}

ExitStatus run_program(int argc, char** argv) {
  const Stopwatch since_start;
  MpiWorld world;
  Console console(Console::Voice::silent);
  try {
    const std::optional<Options> options = parse_command_line(argc, argv, world.is_root());
    if (!options) return ExitStatus::done;
    if (world.is_root())
      console = Console(options->quiet ? Console::Voice::warnings_only : Console::Voice::full);
    agree_on_errors(world, [] {
      if (const char* target = std::getenv("BURNSCAPE_SIMD")) use_simd_target(target);
    });
    const bool computes = options->command != Command::check && options->table_path.empty();
    const Backend backend(world, {world.rank_on_node(), world.ranks_on_node()},
                          computes ? options->backend : BackendChoice::cpu,
                          options->threads > 0 ? options->threads : default_threads(world), console);
    dispatch({*options, world, console, backend, since_start});
    return ExitStatus::done;
  } catch (const ExpectedError& error) {
    if (world.is_root()) console.error(error.what());
    return error.status();
  } catch (const std::exception& error) {
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    console.error(concat("rank ", world.rank(), " failed while ", console.phase(), ": ",
                         no_memory ? "out of memory" : error.what()));
    if (world.size() > 1) world.abort(static_cast<int>(ExitStatus::failed));
    return ExitStatus::failed;
  }
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) { return static_cast<int>(burnscape::run_program(argc, argv)); }

#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/process.hpp"
#include "comm/collectives.hpp"
#include "io/landscape/gdal_access.hpp"
#include "io/tables/text_file.hpp"
#include "launch/child_process.hpp"

namespace burnscape {
namespace {

ExitStatus run_program(int argc, char** argv) {
  const Stopwatch since_start;
  const std::atomic<bool>& signalled = catch_stop_signals();
  const std::vector<std::string> environment = current_environment();
  MpiWorld world;
  Console console(Console::Verbosity::silent);
  try {
    const std::optional<Flags> flags = parse_command_line(argc, argv, world.is_root());
    if (!flags) return ExitStatus::done;
    if (world.is_root())
      console = Console(flags->quiet ? Console::Verbosity::warnings_only : Console::Verbosity::full);
    console.events() = EventFile(flags->events_path);
    on_root(world, [&] { console.events().open(); });
    require_one_world(world.size());
    const bool runs = flags->command == Command::run || flags->command == Command::calibrate ||
                      flags->command == Command::compare;
    if (!runs) release_stop_signals();
    agree_on_errors(world, [] {
      if (const char* target = std::getenv("BURNSCAPE_SIMD")) use_simd_target(target);
    });
    Context context{world, choose_resources(world, *flags, console), console,
                    runs ? StopCondition(signalled, since_start, flags->deadline_s) : StopCondition(),
                    since_start};
    if (world.is_root()) console.keep_progress_in(flags->progress_path);
    if (!flags->confinement.empty()) {
      if (world.size() > 1) throw InputError("--confine is for one rank; use --threads");
      confine_inputs(flags->confinement);
      confine_gdal();
      confine_process(flags->confinement);
    }
    if (flags->wind.uses_petsc()) world.require_mpi();
    carry_out(context, console, *flags, environment);
    return ExitStatus::done;
  } catch (const ExpectedError& error) {
    if (world.is_root()) console.error(error.what(), error.status());
    return error.status();
  } catch (const std::exception& error) {
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    console.error(fmt::format("rank {} failed while {}: {}", world.rank(), console.phase(),
                              no_memory ? "out of memory" : error.what()),
                  ExitStatus::failed);
    // Even a lone rank aborts, because MPI_Finalize makes HDF5 crash on a file that it failed to write.
    world.abort(static_cast<int>(ExitStatus::failed));
    return ExitStatus::failed;
  }
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  return static_cast<int>(burnscape::run_program(argc, argv));
} catch (...) {
  // An exception gets this far only if start-up fails, or if the error's own message cannot be printed.
  return static_cast<int>(burnscape::ExitStatus::failed);
}

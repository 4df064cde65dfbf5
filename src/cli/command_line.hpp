#pragma once

#include <optional>

#include "api/options.hpp"
#include "io/case/case_reader.hpp"
#include "run/backend.hpp"

namespace burnscape {

enum class Command { run, check, wind, behavior, table, submit, calibrate, init, climate, compare };

/// Flags hold what the command line asked for. docs/commands.md describes each of them.
struct Flags {
  Command command = Command::run;
  CaseText source;
  std::vector<std::string> other_cases;  ///< The cases that `compare` sets beside `source`.
  RunOptions run;    ///< Every command that writes a folder takes its output options from here.
  WindOptions wind;  ///< The output options here are not set.
  std::string wind_cache;
  bool quiet = false;
  int threads = 0;  ///< 0 stands for this rank's share of the node.
  BackendChoice backend = BackendChoice::automatic;
  std::optional<double> memory_bytes;
  std::optional<double> deadline_s;
  std::optional<std::int64_t> replay;
  SizeOptions sizes;
  std::string confinement;
  std::string description_folder;
  std::string preview_folder;
  bool is_brief = false;
  std::string progress_path;
  std::string events_path;
  std::string partition;
  std::string account;
  bool dry_run = false;
  std::string table_path;
  FireConventions table_conventions = FireConventions::flammap;
  TableSystem table_system = TableSystem::rothermel;
};

/// Returns nothing if help or the version was asked for, and prints that if `speaks`.
std::optional<Flags> parse_command_line(int argc, char** argv, bool speaks);

}  // namespace burnscape

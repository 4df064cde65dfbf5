#include "tests/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <thread>
#include <utility>

#include "base/math.hpp"
#include "base/stopwatch.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {

std::vector<std::string> mpi_environment() {
  // The PRTE_ variable is for Open MPI 5, whose launcher is PRRTE.
  return {"OMPI_ALLOW_RUN_AS_ROOT=1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
          "OMPI_MCA_pml=ob1",
          "OMPI_MCA_btl=self,vader",
          "OMPI_MCA_btl_vader_single_copy_mechanism=none",
          "OMPI_MCA_oob_tcp_if_include=lo",
          "OMPI_MCA_mpi_yield_when_idle=1",
          "OMPI_MCA_odls_base_sigkill_timeout=0",
          "OMPI_MCA_rmaps_base_oversubscribe=1",
          "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
          "OMP_WAIT_POLICY=passive"};
}

Running::Running(const Scratch& scratch, const std::vector<std::string>& arguments, const Launch& launch) {
  std::vector<std::string> words = launch.wrapper;
  words.insert(words.end(), {"env", "-C", scratch / "."});
  words.insert(words.end(), launch.environment.begin(), launch.environment.end());
  if (launch.ranks > 0) {
    std::ranges::copy(mpi_environment(), std::back_inserter(words));
    words.insert(words.end(), {BURNSCAPE_MPIEXEC, "--bind-to", "none", "-n", std::to_string(launch.ranks)});
  }
  const char* own = launch.on_shim ? BURNSCAPE_SHIM_PROGRAM : BURNSCAPE_PROGRAM;
  words.emplace_back(launch.program.empty() ? own : launch.program);
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int error = posix_spawnp(&process_, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start the program");
}

Running::~Running() {
  if (process_ == 0) return;
  signal(SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Running::signal(int number) const {
  if (process_ != 0) kill(process_, number);
}

Outcome Running::wait() {
  int status = 0;
  if (waitpid(std::exchange(process_, 0), &status, 0) < 0)
    throw std::runtime_error("cannot wait for the program");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(streams_ / "out"),
          read_file(streams_ / "err")};
}

bool await(const std::function<bool()>& condition) {
  for (const Stopwatch watch; !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (watch.seconds() > 120) return false;
  }
  return true;
}

Outcome run_burnscape(const Scratch& scratch, const std::vector<std::string>& arguments,
                      const Launch& launch) {
  return Running(scratch, arguments, launch).wait();
}

nlohmann::json read_summary(const Path& folder) {
  return nlohmann::json::parse(read_file(folder / "summary.json"));
}

::testing::AssertionResult same_answer(const Path& folder, const Path& reference) {
  for (const auto& entry : std::filesystem::directory_iterator(reference)) {
    const Path name = entry.path().filename();
    bool same = name.extension() != ".csv" || read_file(folder / name) == read_file(reference / name);
    for (int band = 1; name.extension() == ".tif" && band <= count_bands(entry); ++band)
      same = same && read_raster(folder / name, band) == read_raster(entry, band);
    if (!same) return ::testing::AssertionFailure() << folder / name << " differs";
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult succeeded(const Outcome& outcome) {
  if (outcome.status == 0) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.errors;
}

void write_small_case(const Scratch& scratch) {
  const Grid grid = utm_grid(300, 270, 650000);
  const Raster<LandCell> land =
      synthetic::patchy_landscape({grid.columns, grid.rows, 30, 7, 400, true})->read(grid.box());
  const auto band = [&](auto value_of) -> Band {
    return [&land, value_of](Cell cell) {
      return land[cell].ground == Ground::no_data ? -9999.0 : value_of(land[cell]);
    };
  };
  scratch.write_raster(
      "land.tif", grid,
      {band([](const LandCell& cell) { return cell.elevation_m; }),
       band([](const LandCell& cell) { return std::atan(length(cell.gradient)) / math::degree; }),
       band([](const LandCell& cell) { return math::bearing_deg(-1.0 * widen(cell.gradient)); }),
       band([](const LandCell& cell) { return cell.fuel; }),
       band([](const LandCell& cell) { return 100 * cell.canopy.cover; }),
       band([](const LandCell& cell) { return 10 * cell.canopy.height_m; }),
       band([](const LandCell& cell) { return 10 * cell.canopy.base_height_m; }),
       band([](const LandCell& cell) { return 100 * cell.canopy.bulk_density_kg_m3; })});
  scratch.write("case.yaml", R"(landscape: land.tif
weather:
  wind_speed: 25 km/h
  wind_from: 240
  moisture: {dead_1h: 5, dead_10h: 6, dead_100h: 7, live_herb: 50, live_woody: 80}
  duration: 3 h
wind: {mesh: 300 m}
ignitions: {every: 9}
)");
}

Words CaseTest::command(const std::string& folder, const Words& settings, const Words& more) {
  Words words{"run", "case.yaml", "-o", folder};
  for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
  words.insert(words.end(), more.begin(), more.end());
  if (std::ranges::count(more, "--threads") == 0) words.insert(words.end(), {"--threads", "1"});
  return words;
}

std::string CaseTest::run(const std::string& folder, const Words& settings, const Words& more,
                          const Launch& launch) {
  const Outcome outcome = run_burnscape(scratch, command(folder, settings, more), launch);
  EXPECT_TRUE(succeeded(outcome));
  return outcome.errors;
}

CsvRows CaseTest::rows(const std::string& path) const {
  std::istringstream lines(read_file(scratch / path));
  CsvRows found;
  Words names;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    const bool is_header = names.empty();
    if (!is_header) found.emplace_back();
    std::size_t column = 0;
    for (std::string field; std::getline(fields, field, ',');)
      is_header ? names.push_back(field) : void(found.back()[names.at(column++)] = field);
  }
  return found;
}

std::string CaseTest::refusal(const Words& settings) {
  const Outcome outcome = run_burnscape(scratch, command("refused", settings, {"--quiet"}));
  return outcome.status == 2 ? outcome.errors : "(status " + std::to_string(outcome.status) + ")";
}

Path program_path() { return BURNSCAPE_PROGRAM; }
Path source_folder() { return BURNSCAPE_SOURCE; }

}  // namespace burnscape::test

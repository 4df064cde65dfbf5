#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace burnscape::test {

struct Outcome {
  int status = 0;  ///< 124 when it hung.
  std::string output;
  std::string errors;
};

struct Launch {
  int ranks = 0;                                       ///< 0 runs it without mpirun.
  std::vector<std::string> environment;                ///< Each "NAME=value".
  bool on_shim = false;                                ///< Runs the build whose GPU is the CUDA shim.
  std::vector<std::string> wrapper{"timeout", "300"};  ///< The command that starts it.
  std::string program;                                 ///< In place of burnscape.
};

/// The settings under which mpirun keeps to this machine, and starts more ranks than it has cores.
std::vector<std::string> mpi_environment();

/// The program, running in the scratch folder. It is killed if it outlives this.
class Running {
 public:
  Running(const Scratch& scratch, const std::vector<std::string>& arguments,
          const Launch& launch = {.wrapper = {}});
  ~Running();
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

  void signal(int number) const;
  /// So far.
  [[nodiscard]] std::string output() const { return read_file(streams_ / "out"); }
  [[nodiscard]] std::string errors() const { return read_file(streams_ / "err"); }
  [[nodiscard]] int process() const { return process_; }
  /// The status is -1 if a signal ended it.
  Outcome wait();

 private:
  Scratch streams_;
  int process_ = 0;
};

/// False if `condition` has not come true within two minutes.
bool await(const std::function<bool()>& condition);

/// Runs the program in the scratch folder.
Outcome run_burnscape(const Scratch& scratch, const std::vector<std::string>& arguments,
                      const Launch& launch = {});

::testing::AssertionResult succeeded(const Outcome& outcome);
nlohmann::json read_summary(const Path& folder);
/// Whether a folder has all the reference's rasters and lists, with the same values.
::testing::AssertionResult same_answer(const Path& folder, const Path& reference);

/// Writes case.yaml and land.tif: a hilly, patchy landscape of several tiles with holes, under terrain wind.
void write_small_case(const Scratch& scratch);

Path program_path();
Path source_folder();

using Words = std::vector<std::string>;

/// Runs the scratch folder's case.yaml, with settings as for --set.
class CaseTest : public virtual ::testing::Test {
 protected:
  static Words command(const std::string& folder, const Words& settings, const Words& more = {});
  /// Returns the warnings.
  std::string run(const std::string& folder, const Words& settings = {}, const Words& more = {},
                  const Launch& launch = {});
  /// The message with which the case is refused.
  std::string refusal(const Words& settings);
  [[nodiscard]] Raster<double> map(const std::string& folder, const std::string& name = "burn_probability",
                                   int band = 1) const {
    return read_raster(scratch / folder / (name + ".tif"), band);
  }

  Scratch scratch;
};

}  // namespace burnscape::test

#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace burnscape::test {

/// An Outcome is the exit status, standard output and standard error of a program that has ended.
struct Outcome {
  int status = 0;  ///< The status is 124 if the program hung and `timeout` ended it.
  std::string output;
  std::string errors;
};

/// A Launch says how to start the program under test.
struct Launch {
  int ranks = 0;                                       ///< With 0 ranks, mpirun is not used.
  std::vector<std::string> environment;                ///< Each entry is "NAME=value".
  bool on_shim = false;                                ///< Runs the build whose GPU is the CUDA shim.
  std::vector<std::string> wrapper{"timeout", "300"};  ///< This command starts the program.
  std::string program;                                 ///< If set, this runs in place of burnscape.
};

/// Returns the variables that keep mpirun on loopback, and let it start more ranks than there are cores.
std::vector<std::string> mpi_environment();

/// A Running is the program as a child process, in the scratch folder. The destructor kills it if need be.
class Running {
 public:
  Running(const Scratch& scratch, const std::vector<std::string>& arguments,
          const Launch& launch = {.wrapper = {}});
  ~Running();
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

  void signal(int number) const;
  /// These two return what the program has written so far.
  [[nodiscard]] std::string output() const { return read_file(streams_ / "out"); }
  [[nodiscard]] std::string errors() const { return read_file(streams_ / "err"); }
  [[nodiscard]] int process() const { return process_; }
  /// Waits for the program to end. The status is -1 if a signal killed it.
  Outcome wait();

 private:
  Scratch streams_;
  int process_ = 0;
};

/// Polls until `condition` holds. Returns false if it does not hold within two minutes.
bool await(const std::function<bool()>& condition);

/// Runs the program in the scratch folder, and waits for it to end.
Outcome run_burnscape(const Scratch& scratch, const std::vector<std::string>& arguments,
                      const Launch& launch = {});

::testing::AssertionResult succeeded(const Outcome& outcome);
nlohmann::json read_summary(const Path& folder);
/// Succeeds if `folder` has every GeoTIFF and CSV file that `reference` has, with the same values.
::testing::AssertionResult same_answer(const Path& folder, const Path& reference);

/// Writes case.yaml and land.tif: a hilly, patchy landscape of several tiles with holes, under terrain wind.
void write_small_case(const Scratch& scratch);

Path program_path();
Path source_folder();

using Words = std::vector<std::string>;
/// CsvRows hold the cells of each row of a table, by the names of their columns.
using CsvRows = std::vector<std::map<std::string, std::string>>;

/// This fixture runs the scratch folder's case.yaml, on one thread by default. Each of `settings` is passed
/// with --set, and `more` holds further arguments.
class CaseTest : public virtual ::testing::Test {
 protected:
  static Words command(const std::string& folder, const Words& settings, const Words& more = {});
  /// Runs the case and expects success. Returns the standard error, which has the notes and warnings.
  std::string run(const std::string& folder, const Words& settings = {}, const Words& more = {},
                  const Launch& launch = {});
  /// Returns the message with which the case is refused, or "(status N)" if it is not refused.
  std::string refusal(const Words& settings);
  [[nodiscard]] Raster<double> map(const std::string& folder, const std::string& name = "burn_probability",
                                   int band = 1) const {
    return read_raster(scratch / folder / (name + ".tif"), band);
  }

  /// Reads a CSV file that has no quoted commas.
  [[nodiscard]] CsvRows rows(const std::string& path) const;

  Scratch scratch;
};

}  // namespace burnscape::test

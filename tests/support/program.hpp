#pragma once

#include "tests/support/files.hpp"

namespace burnscape::test {

struct Outcome {
  int status = 0;  ///< 124 when it hung.
  std::string output;
  std::string errors;
};

struct Launch {
  int ranks = 0;                         ///< 0 runs it without mpirun.
  std::vector<std::string> environment;  ///< Each "NAME=value".
  bool on_shim = false;                  ///< Runs the build whose GPU is the CUDA shim.
};

/// Runs the program in the scratch folder.
Outcome run_burnscape(const Scratch& scratch, const std::vector<std::string>& arguments,
                      const Launch& launch = {});

::testing::AssertionResult succeeded(const Outcome& outcome);

/// Writes case.yaml and land.tif: a hilly, patchy landscape of several tiles with holes, under terrain wind.
void write_small_case(const Scratch& scratch);

Path source_folder();

}  // namespace burnscape::test

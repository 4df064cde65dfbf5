#pragma once

#include <filesystem>

#include "model/wind_inputs.hpp"
#include "solvers/wind/preconditioner.hpp"

namespace burnscape {

/// OutputOptions say where an operation keeps its results and its wind solves.
struct OutputOptions {
  /// All ranks must see the folder. If it is empty, nothing is written and the results are returned in
  /// memory, outside the memory budget; the job must then have one rank.
  std::filesystem::path folder;
  bool overwrite = false;           ///< Starts afresh, and replaces the folder's results.
  WindCache* wind_cache = nullptr;  ///< Keeps solves for later operations, in a folder or in memory.
};

/// RunOptions are the options of `run`, `replay` and `calibrate`.
struct RunOptions {
  OutputOptions output;
  double checkpoint_every_s = 300;
  bool late_map = false;  ///< The first pass burns whatever the deadline, so there is always a map.
};

/// SizeOptions say which past fires a calibration matches.
struct SizeOptions {
  std::string sizes_path;  ///< A CSV of sizes. Under `history` it may be empty, for the record's own.
  std::optional<double> min_size_m2;  ///< Smaller fires are left out, past and simulated alike.
};

/// WindOptions are the options of `wind`.
struct WindOptions {
  OutputOptions output;
  WindSolver solver = WindSolver::multigrid;
  bool cross_check = false;  ///< Solves with PETSc too, and fails if the two solutions disagree.
  bool atm = false;          ///< Also writes the grids that FARSITE and FlamMap read.

  /// PETSc needs MPI even on one rank, and the caller must start it.
  [[nodiscard]] bool uses_petsc() const { return cross_check || solver == WindSolver::petsc; }
};

/// A TableSystem says which equations `behavior_table` works through.
enum class TableSystem { rothermel, fbp, fwi };

/// CheckOptions are the options of `check`.
struct CheckOptions {
  bool enforce_budget = false;           ///< Makes too little memory for the wind an error, not a warning.
  std::filesystem::path ground_picture;  ///< If this is not empty, the hillshade is saved there as a PNG.
  bool is_brief = false;  ///< Gives a rougher estimate, from a pilot of about a tenth of a second.
};

}  // namespace burnscape

#pragma once

#include "base/input_file.hpp"
#include "io/case/case_draft.hpp"

namespace burnscape {

/// What `import_run_file` found, apart from the keys that it set.
struct ImportedRun {
  std::string landscape;                 ///< The landscape's path, or empty if none was found.
  std::vector<std::string> left_behind;  ///< Each setting that could not be carried over, and why.
};

/// Copies the settings of a run of FARSITE, FlamMap, MTT, FConstMTT or Randig into a draft case. The file is
/// its run file, or a command file that names that.
ImportedRun import_run_file(const InputFile& file, CaseDraft& draft);

}  // namespace burnscape

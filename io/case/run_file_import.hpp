#pragma once

#include "base/input_file.hpp"
#include "io/case/case_draft.hpp"

namespace burnscape {

struct ImportedRun {
  std::string landscape;                 ///< Empty if none was found.
  std::vector<std::string> left_behind;  ///< Each setting that could not be carried over, and why.
};

/// Carries a run file of Randig, FConstMTT or MTT over into a draft.
ImportedRun import_run_file(const InputFile& file, CaseDraft& draft);

}  // namespace burnscape

#pragma once

#include <string>

namespace burnscape {

/// A file that the case names.
struct InputFile {
  std::string path;
  std::string setting;  ///< Where it was named, to begin messages with: "case.yaml:3: landscape.fuel".
};

}  // namespace burnscape

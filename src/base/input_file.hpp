#pragma once

#include <string>

namespace burnscape {

/// A file that the case names.
struct InputFile {
  std::string path;
  std::string setting;  ///< Where the case names it, as a prefix for messages: "case.yaml:3: landscape.fuel".
  /// The band, variable or vector layer to read, in a file that holds several. Empty if the case names none.
  std::string layer;
};

}  // namespace burnscape

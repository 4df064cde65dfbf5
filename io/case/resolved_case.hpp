#pragma once

#include <string>

#include "model/case.hpp"

namespace burnscape {

/// The case as a case file, with its defaults filled in and its paths made absolute.
std::string resolved_case(const Case& settings);

/// A digest of the settings and the numerics' version. It leaves out the names of files: their contents
/// are fingerprinted as they are read, so moving a project does not make it another case.
std::uint64_t settings_digest(const Case& settings);

}  // namespace burnscape

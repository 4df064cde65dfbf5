#pragma once

#include <string>

#include "model/case.hpp"

namespace burnscape {

/// Returns the case as the text of a case file, with its defaults filled in and its paths made absolute.
std::string resolved_case(const Case& settings);

/// Returns the settings' part of a run's fingerprint, which includes `numerics_version`. It leaves out the
/// names of files: their contents are fingerprinted as they are read, so a project that moves stays the same.
std::uint64_t settings_digest(const Case& settings);

}  // namespace burnscape

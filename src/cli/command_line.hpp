#pragma once

#include <optional>

#include "cli/invocation.hpp"

namespace burnscape {

/// Nothing when help or the version was asked for, which is printed if `speaks`.
std::optional<Options> parse_command_line(int argc, char** argv, bool speaks);

}  // namespace burnscape

#pragma once

#include "cli/command_line.hpp"
#include "cli/console.hpp"

namespace burnscape {

/// Collective. Calls the library as the flags ask, and prints what it returns. `environment` is the process's
/// own from before MPI added its settings, which must not reach a job that this process submits.
void carry_out(Context& context, Console& console, Flags flags, const std::vector<std::string>& environment);

}  // namespace burnscape

#pragma once

#include "solvers/wind/preconditioner.hpp"

namespace burnscape {

/// Collective. One V-cycle, with a sweep down and its reverse up. The hierarchy depends on the mesh alone.
std::unique_ptr<Preconditioner> make_multigrid(MeshPart& part, const WindSystem& system);

}  // namespace burnscape

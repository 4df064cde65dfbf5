#pragma once

#include <array>
#include <vector>

#include "kernels/spread/links.hpp"

namespace burnscape {

/// A Footprint marks the runs that a link of one shape reads, when it leaves one cell of a run. It has a word
/// for each column of runs and a bit for each row, both counted from `longest_link` cells before the run.
using Footprint = std::array<std::uint64_t, 2 * longest_link / run_cells + 1>;

/// The links fitted to every class of ellipse, and the cells that each link crosses.
struct StencilTable {
  std::vector<Stencil> stencils;  ///< Indexed by `stencil_index`.
  std::vector<LinkShape> shapes;
  std::vector<LinkPiece> pieces;
  std::vector<std::array<Footprint, run_cells>> footprints;  ///< Indexed by shape, and then by lane.

  [[nodiscard]] StencilTables view() const { return {stencils.data(), shapes.data(), pieces.data()}; }
};

/// Returns the one table. It is built on first use, and is thread-safe.
const StencilTable& stencil_table();

}  // namespace burnscape

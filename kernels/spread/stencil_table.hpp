#pragma once

#include <vector>

#include "kernels/spread/links.hpp"

namespace burnscape {

/// The links fitted to every class of ellipse, and the cells that each link crosses.
struct StencilTable {
  std::vector<Stencil> stencils;  ///< Indexed by `stencil_index`.
  std::vector<LinkShape> shapes;
  std::vector<LinkPiece> pieces;

  [[nodiscard]] StencilTables view() const { return {stencils.data(), shapes.data(), pieces.data()}; }
};

/// Returns the one table. Like `link_numbers`, it is built on first use, and is thread-safe.
const StencilTable& stencil_table();

/// Returns a table, by stencil and then shape, of 1 + the shape's position in the stencil, or 0 if absent.
const std::uint8_t* link_numbers();

}  // namespace burnscape

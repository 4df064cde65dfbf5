#pragma once

#include <vector>

#include "kernels/spread/links.hpp"

namespace burnscape {

/// The links fitted to every class of ellipse, and the cells that each link crosses.
struct StencilTable {
  std::vector<Stencil> stencils;  ///< By `stencil_index`.
  std::vector<LinkShape> shapes;
  std::vector<LinkPiece> pieces;

  [[nodiscard]] StencilTables view() const { return {stencils.data(), shapes.data(), pieces.data()}; }
};

/// Built on first use.
const StencilTable& stencil_table();

/// By stencil and then by shape: one more than the shape's place in the stencil, or 0. Built on first use.
const std::uint8_t* link_numbers();

}  // namespace burnscape

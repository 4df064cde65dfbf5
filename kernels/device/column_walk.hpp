#pragma once

#include "base/geometry.hpp"

namespace burnscape {

/// A column kernel satisfies Descends if it has a second sweep, from the top level down.
template <class Kernel>
concept Descends = requires { &Kernel::descend; };

/// The rows of a box that a column kernel runs on: all, or only those of the kernel's `row_parity`.
struct RowWalk {
  int first;
  int step;
  int count;

  template <class Kernel>
  BURNSCAPE_HD static RowWalk of(const Kernel& kernel, Box box) {
    if constexpr (requires { &Kernel::row_parity; }) {
      const int start = box.north + ((box.north ^ kernel.row_parity) & 1);
      return {start, 2, (box.south - start + 1) / 2};
    } else {
      return {box.north, 1, box.height()};
    }
  }
};

}  // namespace burnscape

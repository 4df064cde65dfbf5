#pragma once

#include "base/raster.hpp"

namespace burnscape::test {

/// Returns the number of cells burned in both maps of arrival times, divided by the number burned in either.
template <class Time>
double overlap(const Raster<Time>& first, const Raster<Time>& second) {
  double both = 0;
  double either = 0;
  for_each_cell(first.box(), [&](Cell cell) {
    both += first[cell] >= 0 && second[cell] >= 0 ? 1 : 0;
    either += first[cell] >= 0 || second[cell] >= 0 ? 1 : 0;
  });
  return both / either;
}

}  // namespace burnscape::test

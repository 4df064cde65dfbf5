#pragma once

#include "base/observer.hpp"
#include "io/landscape/input_band.hpp"

namespace burnscape {

/// A UnitSource says where a band's unit was learnt. They run from the least trusted to the most.
enum class UnitSource { convention, label, lcp_code, case_file };

/// A BandUnit turns a band's stored numbers into values: stored * scale + offset is in `unit`.
struct BandUnit {
  LayerUnit unit;
  UnitSource source = UnitSource::convention;
  double scale = 1;
  double offset = 0;
};

/// Returns a band's unit, from the most trusted source that gives one. `stack` holds all the bands of a
/// stacked landscape, whose default units are LANDFIRE's, and is empty for a layer's own file.
BandUnit unit_of_band(Layer layer, const InputBand& band, std::optional<LayerUnit> from_case,
                      std::span<const InputBand> stack, Observer& observer);

/// Returns the unit in which LANDFIRE stores a layer.
LayerUnit landfire_unit(Layer layer);

}  // namespace burnscape

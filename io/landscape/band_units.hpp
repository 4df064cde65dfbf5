#pragma once

#include "base/observer.hpp"
#include "io/landscape/input_band.hpp"

namespace burnscape {

/// Who says what a band's unit is, from the least trusted to the most.
enum class UnitSource { convention, label, lcp_code, case_file };

/// How a band's stored numbers become a layer's values: (stored * scale + offset), in `unit`.
struct BandUnit {
  LayerUnit unit;
  UnitSource source = UnitSource::convention;
  double scale = 1;
  double offset = 0;
};

/// Weighs what the case, the band and the file's CRS say of a layer's unit. `stack` holds all the bands of a
/// stacked landscape, for which LANDFIRE's units are the convention, and is empty for a layer's own file.
BandUnit unit_of_band(Layer layer, const InputBand& band, std::optional<LayerUnit> from_case,
                      std::span<const InputBand> stack, Observer& observer);

/// The unit in which LANDFIRE stores a layer.
LayerUnit landfire_unit(Layer layer);

}  // namespace burnscape

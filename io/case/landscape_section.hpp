#pragma once

#include "io/case/setting.hpp"

namespace burnscape {

LandscapeSettings read_landscape_section(const Setting& landscape);

/// A layer's unit as a case file spells it; empty for the layers that have only one.
std::string unit_text(Layer layer, LayerUnit unit);

}  // namespace burnscape

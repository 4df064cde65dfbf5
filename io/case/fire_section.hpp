#pragma once

#include "io/case/case_reader.hpp"
#include "io/case/setting.hpp"

namespace burnscape {

Section fire_section(const Section& top);
FireSettings read_fire(const Section& top, const LandscapeSettings& landscape, Observer& observer);

/// Refuses a setting under the automaton.
void require_travel_time(const Setting& setting, const FireSettings& fire);

}  // namespace burnscape

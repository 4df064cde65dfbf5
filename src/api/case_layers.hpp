#pragma once

#include <cstdint>

namespace burnscape {

struct Invocation;
struct OpenedCase;

/// Opens the rasters of moisture and the formulas' layers, and compiles the formulas.
void open_local_sources(OpenedCase& opened);

/// Collective. Reads those rasters through, in the bands that the case uses, and returns their fingerprint.
std::uint64_t scan_local_sources(const Invocation& call, const OpenedCase& opened);

}  // namespace burnscape

#pragma once

#include "analysis/agreement.hpp"
#include "api/inputs.hpp"
#include "io/checkpoint/json_file.hpp"

/// These functions score a case's one fire against `output.observed`. Only the root calls them.
namespace burnscape {

/// Returns the `observed` part of summary.json.
Json summary_of(const Inputs& inputs, std::span<const Agreement> scores);

/// Draws where the fire's arrival times agree with the observed fire, at the time of a score.
void draw_agreement(const Inputs& inputs, const Raster<float>& minutes, const Agreement& agreement,
                    const std::filesystem::path& path);

}  // namespace burnscape

#pragma once

#include "cli/invocation.hpp"
#include "core/wind_inputs.hpp"
#include "io/case/case_reader.hpp"
#include "io/landscape/raster_landscape.hpp"
#include "run/survey.hpp"

namespace burnscape {

/// A case that has been validated from its keys down to its last cell.
struct OpenedCase {
  Purpose purpose = Purpose::run;
  Case settings;  ///< With the defaults that depend on the landscape filled in.
  std::unique_ptr<RasterLandscape> landscape;
  std::unique_ptr<IgnitionSource> ignitions;  ///< Only for Purpose::run.
  WindInputs wind_inputs;
  Survey survey;

  [[nodiscard]] const Grid& grid() const { return landscape->grid(); }
};

/// Collective. With no purpose given, the case's own keys decide it.
OpenedCase open_case(const Invocation& call, std::optional<Purpose> purpose);

}  // namespace burnscape

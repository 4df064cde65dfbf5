#pragma once

#include "cli/opened_case.hpp"
#include "io/output/wind_folder_cache.hpp"
#include "run/wind_phase.hpp"

namespace burnscape {

/// Wires a case's wind to the solver and the cache that the command line chose. Its calls are collective.
class WindTools {
 public:
  WindTools(const Invocation& call, const OpenedCase& opened);
  WindTools(const WindTools&) = delete;
  WindTools& operator=(const WindTools&) = delete;

  /// At the case's output height.
  [[nodiscard]] WindField field() const;
  [[nodiscard]] FireWind for_fires() const;

 private:
  const Invocation& call_;
  WindFolderCache cache_;
  WindJob job_;
};

}  // namespace burnscape

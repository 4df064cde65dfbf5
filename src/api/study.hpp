#pragma once

#include "api/burnscape.hpp"
#include "api/memory_stores.hpp"

namespace burnscape {

/// A Study opens one case many times with changes, on one rank. It keeps the landscape and the solved wind
/// for as long as the changes leave them as they are, so its results are those of `open_inputs`.
class Study {
 public:
  /// With `keeps_wind`, the wind is superposed, and is that over the case's own fuel and canopy wherever the
  /// terrain is the same. Then no change of weather or vegetation needs a solve.
  Study(CaseText source, bool keeps_wind) : source_(std::move(source)), keeps_wind_(keeps_wind) {}

  /// Returns the case's inputs under further overrides, with arrays in the place of some layers. They must
  /// not be used after the next call.
  Inputs open(Context& context, const std::vector<std::string>& overrides, const LayerArrays& arrays,
              std::optional<Purpose> purpose);
  /// Returns the options with which an operation on those inputs reuses the study's solves.
  [[nodiscard]] OutputOptions output_for(const Inputs& inputs, OutputOptions output);

  /// Returns the landscape of the case as it is written.
  std::shared_ptr<const RasterLandscape> own_landscape(Context& context);

 private:
  struct Opened {
    std::string keys;  ///< The resolved keys that decide it.
    InputWatch watch;
    std::vector<std::string> warnings;
    KeptLandscape landscape;
  };

  std::shared_ptr<Opened> landscape_of(Context& context, const Case& settings);
  void keep_wind(Context& context, Inputs& inputs, bool has_own_elevation);

  CaseText source_;
  bool keeps_wind_;
  std::shared_ptr<Opened> own_;
  std::shared_ptr<Opened> last_;
  std::uint64_t wind_id_ = 0;
  std::shared_ptr<MemoryWindCache> patches_;  ///< These are the patches of the wind that has that id.
  /// The solver finds these by their inputs, as after a change of fuel that leaves the roughness as it is.
  MemoryWindCache solves_{16};
};

}  // namespace burnscape

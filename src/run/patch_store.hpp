#pragma once

#include "model/wind_field.hpp"
#include "model/wind_inputs.hpp"
#include "plan/patch_layout.hpp"

namespace burnscape {

/// The solved patches of one wind, kept where every rank can reach them.
class PatchStore {
 public:
  /// `wind_id` tells this wind's entries from any other's.
  PatchStore(WindCache& entries, std::uint64_t wind_id, PatchLayout layout)
      : entries_(&entries), wind_id_(wind_id), layout_(std::move(layout)) {}

  [[nodiscard]] const PatchLayout& layout() const { return layout_; }

  /// A wind may have several fields, each of all the patches.
  void store(Cell patch, int number, const WindField& field) const;
  /// Over the patch's columns of the whole mesh.
  [[nodiscard]] std::optional<WindField> find(Cell patch, int number) const;

 private:
  [[nodiscard]] std::uint64_t key_of(Cell patch, int number) const;

  WindCache* entries_;
  std::uint64_t wind_id_;
  PatchLayout layout_;
};

enum class PatchState : std::uint8_t { no_land, unsolved, solved };

/// Reads the blend of the patches through a small cache. It throws UnsolvedWind for columns that need one
/// which is unsolved.
decltype(MeshWind::read_sum) blend_of(PatchStore store, Raster<PatchState> states, int fields);

/// The memory that reading it takes.
std::size_t blend_bytes(const PatchLayout& layout, int fields = 1);

}  // namespace burnscape

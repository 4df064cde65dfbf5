#pragma once

#include "model/wind_field.hpp"
#include "model/wind_inputs.hpp"
#include "plan/patch_layout.hpp"

namespace burnscape {

/// A PatchStore keeps the solved patches of one wind where every rank can read them.
class PatchStore {
 public:
  /// `wind_id` distinguishes this wind's entries from those of any other wind in the cache.
  PatchStore(WindCache& entries, std::uint64_t wind_id, PatchLayout layout)
      : entries_(&entries), wind_id_(wind_id), layout_(std::move(layout)) {}

  [[nodiscard]] const PatchLayout& layout() const { return layout_; }

  /// Stores one patch of the field `number`. A wind may have several fields, each with all the patches.
  void store(Cell patch, int number, const WindField& field) const;
  /// Returns a stored patch, if there is one, indexed by its columns in the whole mesh.
  [[nodiscard]] std::optional<WindField> find(Cell patch, int number) const;

 private:
  [[nodiscard]] std::uint64_t key_of(Cell patch, int number) const;

  WindCache* entries_;
  std::uint64_t wind_id_;
  PatchLayout layout_;
};

/// A PatchState says whether a patch can be read. A patch that no fire is near may be left unsolved.
enum class PatchState : std::uint8_t { no_land, unsolved, solved };

/// Returns the wind that reads the blend of the patches through a cache of so many, in which each field of a
/// patch counts as one. It throws UnsolvedWind for columns that need an unsolved patch.
MeshWind blend_of(const Grid& mesh, int fields, PatchStore store, Raster<PatchState> states,
                  std::int64_t cached);

/// Returns the memory that the wind from `blend_of` needs.
std::size_t blend_bytes(const PatchLayout& layout, std::int64_t cached);

}  // namespace burnscape

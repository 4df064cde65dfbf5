#include "run/survey.hpp"

#include <limits>
#include <mutex>

#include "comm/collectives.hpp"
#include "core/hash.hpp"
#include "kernels/threads.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

struct CodeCount {
  int code;
  std::int64_t cells;
};

/// Counts ignitions, of which those with several cells may be met several times and by several ranks.
class IgnitionCounter {
 public:
  void add(std::int64_t ignition, bool met_once) {
    if (met_once) {
      ++singles_;
    } else if (repeated_.empty() || repeated_.back() != ignition) {
      repeated_.push_back(ignition);
    }
  }

  /// Collective.
  [[nodiscard]] std::int64_t total(Communicator& comm) const {
    std::vector<std::int64_t> all = all_gather(comm, repeated_);
    std::ranges::sort(all);
    return sum_over_ranks(comm, singles_) + (std::unique(all.begin(), all.end()) - all.begin());
  }

 private:
  std::int64_t singles_ = 0;
  std::vector<std::int64_t> repeated_;
};

std::uint64_t digest_of(Cell cell, const LandCell& land) {
  return Digest()
      .add(cell)
      .add(land.fuel)
      .add(land.elevation_m)
      .add(land.gradient)
      .add(land.north)
      .add(Vec2f{land.canopy.cover, land.canopy.height_m})
      .add(Vec2f{land.canopy.base_height_m, land.canopy.bulk_density_kg_m3})
      .value();
}

std::map<int, std::int64_t> sum_by_code(Communicator& comm, const std::map<int, std::int64_t>& own) {
  std::vector<CodeCount> flat;
  flat.reserve(own.size());
  for (const auto& [code, cells] : own) flat.push_back({code, cells});
  std::map<int, std::int64_t> sums;
  for (const CodeCount& count : all_gather(comm, flat)) sums[count.code] += count.cells;
  return sums;
}

/// One rank's part of a survey. Digests are sums, so the order of tiles does not matter.
class Surveyor {
 public:
  void add_cells(const Raster<LandCell>& land) {
    for_each_cell(land.box(), [&](Cell cell) {
      const LandCell& here = land[cell];
      if (here.ground == Ground::no_data) return;
      ++mapped_cells_;
      digest_ += digest_of(cell, here);
      lowest_m_ = std::min(lowest_m_, here.elevation_m);
      highest_m_ = std::max(highest_m_, here.elevation_m);
      if (here.ground == Ground::mapped) {
        ++fuel_cells_[here.fuel];
      } else if (unknown_cells_.size() < most_unknown_codes || unknown_cells_.contains(here.fuel)) {
        ++unknown_cells_[here.fuel];
      }
    });
  }

  void add_ignitions(const Raster<LandCell>& land, const IgnitionSource& ignitions) {
    const bool met_once = ignitions.single_cells();
    for (const LitCell& lit : ignitions.lit_within(land.box())) {
      ignition_digest_ += Digest().add(lit.ignition).add(lit.cell).value();
      if (land[lit.cell].ground == Ground::no_data) continue;
      fires_.add(lit.ignition, met_once);
      if (!is_non_burnable(land[lit.cell].fuel)) burnable_fires_.add(lit.ignition, met_once);
    }
  }

  /// Collective.
  [[nodiscard]] Survey total(Communicator& comm) const {
    std::map<int, std::int64_t> fuel_cells;
    for (int fuel = 0; fuel <= highest_fuel_number; ++fuel) {
      if (fuel_cells_[fuel] > 0) fuel_cells[fuel] = fuel_cells_[fuel];
    }
    return {.mapped_cells = sum_over_ranks(comm, mapped_cells_),
            .fuel_cells = sum_by_code(comm, fuel_cells),
            .unknown_cells = sum_by_code(comm, unknown_cells_),
            .lowest_m = std::ranges::min(all_gather_one(comm, lowest_m_)),
            .highest_m = std::ranges::max(all_gather_one(comm, highest_m_)),
            .fires = fires_.total(comm),
            .burnable_fires = burnable_fires_.total(comm),
            .landscape_digest = sum_over_ranks(comm, digest_),
            .ignition_digest = sum_over_ranks(comm, ignition_digest_)};
  }

 private:
  /// A raster with more than this is no fuel map at all.
  static constexpr std::size_t most_unknown_codes = 10000;

  std::int64_t mapped_cells_ = 0;
  std::array<std::int64_t, highest_fuel_number + 1> fuel_cells_{};
  std::map<int, std::int64_t> unknown_cells_;
  float lowest_m_ = std::numeric_limits<float>::max();
  float highest_m_ = std::numeric_limits<float>::lowest();
  IgnitionCounter fires_;
  IgnitionCounter burnable_fires_;
  std::uint64_t digest_ = 0;
  std::uint64_t ignition_digest_ = 0;
};

}  // namespace

std::int64_t Survey::burnable_cells() const {
  std::int64_t total = 0;
  for (const auto& [fuel, cells] : fuel_cells) total += is_non_burnable(fuel) ? 0 : cells;
  return total;
}

Survey survey_landscape(Communicator& comm, const LandscapeSource& landscape, const IgnitionSource* ignitions,
                        int threads, Progress& progress) {
  const TileOwners owners(landscape.grid().box(), comm.size());
  Surveyor surveyor;
  std::mutex mutex;
  const auto survey_tile = [&](std::int64_t turn) {
    const Raster<LandCell> land = landscape.read(owners.tile(comm.rank(), turn));
    const std::scoped_lock lock(mutex);
    surveyor.add_cells(land);
    if (ignitions != nullptr) surveyor.add_ignitions(land, *ignitions);
    progress.advance(static_cast<double>(turn) / static_cast<double>(owners.turns()));
  };
  agree_on_errors(comm, [&] { parallel_for(threads, owners.turns(), survey_tile); });
  return surveyor.total(comm);
}

}  // namespace burnscape

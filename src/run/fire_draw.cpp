#include "run/fire_draw.hpp"

#include "base/hash.hpp"
#include "base/threads.hpp"
#include "base/tile_cache.hpp"
#include "comm/collectives.hpp"
#include "plan/decomposition.hpp"

namespace burnscape {
namespace {

/// If a smaller share of attempts succeeds, placing a fire would take longer than burning it.
constexpr double min_success_rate = 1e-6;

struct Site {
  float density = 0;  ///< This is relative to the tile's peak, and 0 where no fire can start.
  int zone = 0;
};

struct SiteTile {
  Raster<Site> sites;
  double peak = 0;   ///< The highest density in the tile, whatever the fuel.
  double total = 0;  ///< The sum of the density where a fire can start.
};

struct Acceptance {
  std::int32_t fire;
  std::int32_t attempt;
  std::int32_t scenario;
};

class FireSampler {
 public:
  FireSampler(Communicator& comm, const FireDraw& draw)
      : comm_(comm),
        draw_(draw),
        tiles_(tiles_at_once_, [this](Cell tile, int /*layer*/) { return read_sites(tile); }) {}

  /// Builds the CDF from which tiles are drawn, and returns the share of all attempts that will succeed.
  double weigh_tiles() {
    std::vector<Vec2> own(owners_.rounds());
    std::mutex noting;
    for_each_own_tile({0, owners_.rounds()}, [&](std::int64_t round, const SiteTile& tile) {
      own[round] = {tile.peak * static_cast<double>(tile.sites.box().area()), tile.total};
      const std::scoped_lock lock(noting);
      note_sites(tile.sites);
    });
    const std::vector<Vec2> all = all_gather(comm_, own);
    Vec2 sum;
    for (std::int64_t index = 0; index < places_.area(); ++index) {
      sum = sum + all[owners_.gathered_at(index)];
      cdf_.push_back(sum.x);
    }
    return sum.y > 0 ? sum.y / sum.x : 0;
  }

  FireSlices draw(std::int64_t count, double success_rate) {
    constexpr std::int64_t in_slice = FireSlices::fires_in_slice;
    std::vector<std::vector<Acceptance>> firsts((count + in_slice - 1) / in_slice);
    std::vector<bool> is_placed(count);
    std::vector<std::int64_t> unplaced(firsts.size(), in_slice);
    unplaced.back() = count - (std::ssize(firsts) - 1) * in_slice;
    for (std::int64_t slice = 0; slice < std::ssize(firsts); ++slice) {
      if (FireSlices::keeper_of(slice, comm_) == comm_.rank())
        firsts[slice].assign(unplaced[slice], {0, INT32_MAX, 0});
    }
    for (Range attempts{0, first_attempts(count, success_rate)}; std::ranges::max(unplaced) > 0;
         attempts = {attempts.end, 2 * attempts.end}) {
      // A fire that succeeds in one group of tiles may have an earlier success in another.
      const std::vector<bool> was_placed = is_placed;
      const std::vector<std::int64_t> waiting = unplaced;
      for (std::int64_t round = 0; round < owners_.rounds(); round += tiles_at_once_) {
        const Range rounds{round, round + tiles_at_once_};
        // The first attempts of many fires meet nearly every tile, so all threads read them beforehand.
        if (attempts.begin == 0 && count >= places_.area())
          for_each_own_tile(rounds, [](std::int64_t /*round*/, const SiteTile& /*tile*/) {});
        for (std::int64_t slice = 0; slice < std::ssize(firsts); ++slice) {
          if (waiting[slice] == 0) continue;
          const std::vector<Acceptance> found = try_slice(slice, was_placed, attempts, rounds);
          unplaced[slice] -= keep_firsts(found, firsts[slice], is_placed);
        }
      }
    }
    FireSlices fires{count};
    for (std::vector<Acceptance>& slice : firsts) fires.slices.push_back(fires_of(std::exchange(slice, {})));
    return fires;
  }

 private:
  /// Each range of attempts reads the tiles again unless they all fit in the cache. The first range is then
  /// long enough to place nearly every fire, but has no more attempts than there are cells to read.
  [[nodiscard]] std::int64_t first_attempts(std::int64_t fires, double success_rate) const {
    constexpr double expected_successes = 16;
    if (owners_.rounds() <= tiles_at_once_) return 1;
    return std::clamp<std::int64_t>(tiles_at_once_ * whole_tile_cells / fires, 1,
                                    std::llround(expected_successes / success_rate));
  }

  /// Collective. Brings this rank's tiles of some rounds into the cache on all threads, and shows each that
  /// has data to `visit(round, tile)`.
  void for_each_own_tile(Range rounds, const std::function<void(std::int64_t, const SiteTile&)>& visit) {
    agree_on_errors(comm_, [&] {
      const std::int64_t count = std::min(rounds.end, owners_.rounds()) - rounds.begin;
      parallel_for(draw_.threads, count, [&](std::int64_t index) {
        draw_.stop_condition.throw_if_met();
        const Box box = owners_.tile(comm_.rank(), rounds.begin + index);
        if (draw_.data_mask.any_mapped(box))
          visit(rounds.begin + index, *tiles_.get(storage_tiling.tile_of({box.west, box.north})));
      });
    });
  }

  /// Collective. Returns the first success on each rank of each of a slice's fires that is not yet placed.
  std::vector<Acceptance> try_slice(std::int64_t slice, const std::vector<bool>& is_placed, Range attempts,
                                    Range rounds) {
    std::vector<std::int32_t> fires;
    const std::int64_t first = slice * FireSlices::fires_in_slice;
    for (std::int64_t fire = first;
         fire < std::min(first + FireSlices::fires_in_slice, std::ssize(is_placed)); ++fire) {
      if (!is_placed[fire]) fires.push_back(static_cast<std::int32_t>(fire));
    }
    std::vector<Acceptance> found;
    agree_on_errors(comm_, [&] {
      draw_.stop_condition.throw_if_met();
      try_tiles(fires, attempts, rounds, found);
    });
    return all_gather(comm_, found);
  }

  /// Marks the fires of one slice that have succeeded, and returns how many had not before. `firsts` gets
  /// each one's earliest success, unless it is empty because another rank keeps the slice.
  static std::int64_t keep_firsts(std::span<const Acceptance> found, std::span<Acceptance> firsts,
                                  std::vector<bool>& is_placed) {
    std::int64_t placed = 0;
    for (const Acceptance& one : found) {
      placed += is_placed[one.fire] ? 0 : 1;
      is_placed[one.fire] = true;
      const std::int64_t place = one.fire % FireSlices::fires_in_slice;
      if (!firsts.empty() && one.attempt < firsts[place].attempt) firsts[place] = one;
    }
    return placed;
  }

  [[nodiscard]] std::vector<DrawnFire> fires_of(const std::vector<Acceptance>& firsts) const {
    std::vector<DrawnFire> fires(firsts.size());
    std::ranges::transform(firsts, fires.begin(), [&](Acceptance one) {
      return DrawnFire{cell_of(one.fire, one.attempt, tile_of(one.fire, one.attempt)), one.fire,
                       one.scenario};
    });
    return fires;
  }

  [[nodiscard]] SiteTile read_sites(Cell place) const {
    const Box box = intersection(storage_tiling.cells_of(place), grid_);
    const Raster<LandCell> land = draw_.landscape.read(box);
    const Raster<double> density = draw_.density ? draw_.density(box) : Raster<double>(box, 1);
    SiteTile tile{Raster<Site>(box), std::ranges::max(density.values())};
    for_each_cell(box, [&](Cell cell) {
      if (density[cell] == 0 || land[cell].ground != Ground::mapped || is_non_burnable(land[cell].fuel))
        return;
      const int zone = draw_.zones ? draw_.zones(cell) : 0;
      if (zone == no_zone) return;
      tile.sites[cell] = {static_cast<float>(density[cell] / tile.peak), zone};
      tile.total += density[cell];
    });
    return tile;
  }

  [[nodiscard]] CounterRng rng_for(std::int32_t fire, std::int64_t attempt, int purpose) const {
    return CounterRng(stream_).add(fire).add(4 * attempt + purpose);
  }
  [[nodiscard]] std::int64_t tile_of(std::int32_t fire, std::int64_t attempt) const {
    return std::upper_bound(cdf_.begin(), cdf_.end() - 1,
                            rng_for(fire, attempt, 0).fraction() * cdf_.back()) -
           cdf_.begin();
  }
  [[nodiscard]] Cell cell_of(std::int32_t fire, std::int64_t attempt, std::int64_t tile) const {
    const Box box = intersection(storage_tiling.cells_of(places_.cell_at(tile)), grid_);
    return box.cell_at(static_cast<std::int64_t>(rng_for(fire, attempt, 1).value() % box.area()));
  }

  /// Finds each fire's first successful attempt within the tiles that this rank owns in `rounds`.
  void try_tiles(std::span<const std::int32_t> fires, Range attempts, Range rounds,
                 std::vector<Acceptance>& found) {
    std::vector<std::shared_ptr<const SiteTile>> held(std::min(rounds.size(), owners_.rounds()));
    for (const std::int32_t fire : fires) {
      for (std::int64_t attempt = attempts.begin;
           (attempt = next_hopeful(fire, {attempt, attempts.end})) < attempts.end; ++attempt) {
        const std::int64_t tile = tile_of(fire, attempt);
        if (tile % comm_.size() != comm_.rank() || !rounds.contains(tile / comm_.size())) continue;
        std::shared_ptr<const SiteTile>& sites = held[tile / comm_.size() - rounds.begin];
        if (!sites) sites = tiles_.get(places_.cell_at(tile));
        const Site site = sites->sites[cell_of(fire, attempt, tile)];
        if (rng_for(fire, attempt, 2).fraction() >= site.density) continue;
        found.push_back({fire, static_cast<std::int32_t>(attempt),
                         draw_.scenarios.draw(site.zone, rng_for(fire, 0, 3).fraction())});
        break;
      }
    }
  }

  void note_sites(const Raster<Site>& sites) {
    for (std::size_t place = 0; place < sites.values().size(); ++place) {
      if (sites.values()[place].density == 0) continue;
      if (sites.box().area() == whole_tile_cells) {
        whole_tile_sites_[place] = 1;
      } else {
        edge_tile_sites_.try_emplace(sites.box().area(), sites.box().area()).first->second[place] = 1;
      }
    }
  }

  /// Skips the attempts whose place within a tile is a site in none of this rank's tiles. Under a density
  /// that is zero almost everywhere those are nearly all, and each then costs only one random number.
  [[nodiscard]] std::int64_t next_hopeful(std::int32_t fire, Range attempts) const {
    const CounterRng of_fire = CounterRng(stream_).add(fire);
    const std::uint8_t* whole_tile_sites = whole_tile_sites_.data();
    const bool has_edge_sites = !edge_tile_sites_.empty();
#pragma GCC unroll 4
    for (std::int64_t attempt = attempts.begin; attempt < attempts.end; ++attempt) {
      const std::uint64_t drawn = CounterRng(of_fire).add(4 * attempt + 1).value();
      if (whole_tile_sites[drawn % whole_tile_cells] != 0) return attempt;
      if (has_edge_sites && std::ranges::any_of(edge_tile_sites_, [&](const auto& tiles) {
            return tiles.second[drawn % tiles.first] != 0;
          }))
        return attempt;
    }
    return attempts.end;
  }

  static constexpr std::int64_t whole_tile_cells = std::int64_t{storage_tiling.side} * storage_tiling.side;

  Communicator& comm_;
  const FireDraw& draw_;
  CounterRng stream_ = CounterRng().add(draw_.seed).add_text("ignition");
  Box grid_ = draw_.data_mask.grid();
  Box places_ = storage_tiling.tiles_over(grid_);
  TileOwners owners_{grid_, comm_.size()};
  std::int64_t tiles_at_once_ =
      1 + static_cast<std::int64_t>(draw_.cache_bytes / sizeof(Site)) / whole_tile_cells;
  TileCache<SiteTile> tiles_;
  std::vector<double> cdf_;  ///< The running sum, over tiles, of peak density times area.
  /// These mark the places at which some tile of this rank has a site. Tiles at the grid's edge are listed by
  /// area.
  std::vector<std::uint8_t> whole_tile_sites_ = std::vector<std::uint8_t>(whole_tile_cells);
  std::map<std::int64_t, std::vector<std::uint8_t>> edge_tile_sites_;
};

}  // namespace

std::size_t drawing_bytes_for(std::int64_t fires, int ranks) {
  // A rank has two bits for each fire, its own slices, and a few copies of the slice that is being drawn.
  constexpr std::int64_t working_slices = 4;
  const std::int64_t working = working_slices * std::min(fires, FireSlices::fires_in_slice);
  return fires / 4 + sizeof(DrawnFire) * (fires / ranks + working);
}

FireSlices draw_fires(Communicator& comm, const FireDraw& draw, std::int64_t count) {
  FireSampler sampler(comm, draw);
  const double success_rate = sampler.weigh_tiles();
  return success_rate >= min_success_rate ? sampler.draw(count, success_rate) : FireSlices();
}

}  // namespace burnscape

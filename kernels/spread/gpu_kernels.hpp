#pragma once

#include "kernels/spread/gpu_ground.hpp"
#include "kernels/spread/lane_kernels.hpp"
#include "tally/accumulate.hpp"

/// These are the lanes engine's data on a GPU, and the arguments of its kernels.
namespace burnscape {

/// These flags extend those of TravelTimeMetric.
inline constexpr std::uint8_t on_edge_flag = 4;
inline constexpr std::uint8_t carries_fire_flag = 8;
inline constexpr std::uint8_t torching_flag = 16;

/// A PackedLink is aligned so that a thread loads it in one instruction. A link of 0 ticks does not exist.
template <class Tick>
struct alignas(2 * sizeof(Tick)) PackedLink : Link<Tick> {};

/// A GpuTile holds the links and flags of one storage tile, whose margin costs less than a smaller tile's
/// would.
template <class Tick>
struct GpuTile {
  PackedLink<Tick> links[gpu_tile_cells][max_links];
  std::uint8_t flags[gpu_tile_cells];
};

/// A GpuFlameTile is a tile's further data when flames or embers are wanted.
struct GpuFlameTile {
  std::uint16_t link_flames_cm[gpu_tile_cells][max_links];
  std::uint16_t head_flames_cm[gpu_tile_cells];
  Plume plumes[gpu_tile_cells];
};

/// GpuTileParts point to one storage tile under one set of links.
template <class Tick>
struct GpuTileParts {
  GpuTile<Tick>* tile;
  GpuFlameTile* flame_params;  ///< This is null unless flames or embers are wanted.
  TileTotals totals;
};

/// ComputeMetrics is the kernel that runs a behaviour model in each cell of a box. It is launched as one
/// level of columns.
template <class Model>
struct ComputeMetrics {
  GroundTile ground;
  GpuWeather weather;
  const std::byte* parcel;
  MetricTerms terms;
  View<TravelTimeMetric> metrics;
  View<FlameParameters> cell_flames;  ///< May be null.

  BURNSCAPE_HD void operator()(int column, int row, int /*level*/) const {
    const Cell cell{column, row};
    ground.describe<Model>(cell, weather, parcel, terms, metrics[cell],
                           cell_flames.values != nullptr ? &cell_flames[cell] : nullptr);
  }
};

/// BuildLinks is the kernel that times a tile's links. Its launch has a "column" for each link of a cell and
/// a "row" for each cell, so that a warp writes one cell's links.
template <class Tick>
struct BuildLinks {
  View<const TravelTimeMetric> metrics;
  StencilTables tables;
  Acceleration acceleration;
  std::uint32_t limit;
  Box cells;  ///< The tile's part of the grid. The rest of the tile stays zero.
  GpuTileParts<Tick> parts;
  View<const FlameParameters> cell_flames;

  BURNSCAPE_HD void operator()(int link, int number, int /*level*/) const {
    const Cell cell{cells.west + number % cells.width(), cells.north + number / cells.width()};
    const int index = index_in_tile(cell);
    const TravelTimeMetric& metric = metrics[cell];
    if (link == 0) describe(cell, index);
    const Stencil& stencil = tables.stencils[metric.stencil];
    PackedLink<Tick> built{};
    if (metric.carries_fire() && link < stencil.count) {
      const LinkShape shape = tables.shapes[stencil.shapes[link]];
      const std::uint32_t ticks =
          link_ticks(shape, tables.pieces, acceleration, MetricsAround{&metric, metrics.box.width()});
      built = {
          {shape.columns, shape.rows, static_cast<Tick>(ticks <= limit && ticks != blocked ? ticks : 0)}};
    }
    parts.tile->links[index][link] = built;
    if (parts.flame_params == nullptr || built.ticks == 0) return;
    const Cell target{cell.column + built.columns, cell.row + built.rows};
    parts.flame_params->link_flames_cm[index][link] =
        cell_flames[target].template flame_cm<float>(metrics[target], built.columns, built.rows);
  }

  BURNSCAPE_HD void describe(Cell cell, int index) const {
    std::uint8_t& flags = parts.tile->flags[index];
    flags = metrics[cell].flags | (is_on_edge(metrics, cell) ? on_edge_flag : 0) |
            (metrics[cell].carries_fire() ? carries_fire_flag : 0);
    if (parts.flame_params == nullptr) return;
    parts.flame_params->head_flames_cm[index] = cell_flames[cell].flame_cm(1);
    parts.flame_params->plumes[index] = cell_flames[cell].plume;
    if (cell_flames[cell].plume.highest > 0) flags |= torching_flag;
  }
};

/// Lanes are held in square pages, which a warp takes from its own pool as its fires reach them.
inline constexpr int page_side = 16;
inline constexpr int page_cells = page_side * page_side;
/// Windows begin and end on multiples of this, so that a word of the changed bits is 32 cells of one row.
inline constexpr Tiling window_alignment{32};

/// A GpuSeed is one ignited cell of one fire.
struct GpuSeed {
  Cell cell;
  int lane;
  std::uint32_t left;  ///< One more than the ticks left at ignition, as in `Lanes`.
};

/// A GpuBatch describes one batch to the kernel. Its ranges index the arrays of BurnBatches.
struct GpuBatch {
  Box window;  ///< Every tile over it is on the device.
  std::uint32_t first_seed;
  std::uint32_t end_seed;
  std::uint32_t first_tile;  ///< The window's tiles start here, in row-major order.
  std::uint32_t first_watched;
  std::uint32_t end_watched;
  std::uint32_t at_ignition;
  BatchWeight weight;
  std::uint32_t ember_keys[batch_lanes];
};

/// A WatchedCell is a cell of an asset, and the mask of a batch's fires that burned it.
struct WatchedCell {
  Cell cell;
  std::uint32_t fires;
};

/// A BatchResult is what a batch's fires did. Its masks have a bit for each lane.
struct BatchResult {
  unsigned long long cells[batch_lanes];
  std::uint32_t spot_fires[batch_lanes];
  std::uint32_t is_fire;
  std::uint32_t reached_edge;
  GpuEnd end;
};

/// BurnBatches is the kernel that burns fires. Each of its warps takes batches until none is left. All of a
/// warp's own memory is zero before and after each batch.
template <class Tick>
struct BurnBatches {
  const GpuTileParts<Tick>* tiles;
  const GpuBatch* batches;
  const GpuSeed* seeds;
  std::uint32_t batch_count;
  std::uint32_t* next_batch;
  BatchResult* results;
  const int* stop;
  Box grid;
  Spotting spotting;
  SumPlan plan;
  WatchedCell* watched;
  unsigned long long* fire_sums;  ///< Indexed by batch, then sum, then lane.

  std::uint32_t pages_per_warp;
  std::int64_t window_cells;  ///< The number of cells in the largest window.
  Lanes<Tick>* pages;
  FlameLanes<Tick>* flame_pages;  ///< One for each page; null without flames.
  std::uint32_t* page_places;     ///< Where in the window each page that is in use lies.
  std::uint32_t* page_table;      ///< For each page-sized square of the window, 1 + its page, or 0 for none.
  std::uint32_t* changed;         ///< A bit for each cell of the window.
};

}  // namespace burnscape

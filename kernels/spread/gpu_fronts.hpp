#pragma once

#include "kernels/spread/gpu_ground.hpp"
#include "kernels/spread/period_spread.hpp"
#include "tally/accumulate.hpp"

/// These are the front engine's data on a GPU, where a block of threads takes a fire through all its periods.
namespace burnscape {

inline constexpr int front_page_side = 8;
inline constexpr int front_page_cells = front_page_side * front_page_side;

/// A FrontPage holds one fire's state in a square of cells. The last two members are of the current period.
struct FrontPage {
  std::uint32_t inverted_arrivals[front_page_cells];  ///< ~tick, so that 0 is a cell that has not burned.
  FlameKeys link_flames[front_page_cells];
  TravelTimeMetric metrics[front_page_cells];
  FlameParameters flames[front_page_cells];
};

/// A PageEntry describes one page-sized square of a fire's window. It is all zeros between fires.
struct PageEntry {
  std::uint32_t page;    ///< One more than the page's index, or 0 for none.
  std::uint32_t period;  ///< The last period, counted from 1, that asked for the page's metrics.
};

/// A QueuedCell is a cell whose links are still to be followed, or one that is still to be ignited.
struct QueuedCell {
  enum class Kind : std::uint32_t { reached, ignition, ember };

  Cell cell;
  std::uint32_t tick;
  Kind kind;
};

struct BurnedCell {
  Cell cell;
  std::uint32_t tick;
  std::uint16_t flame_cm;
  bool is_on_edge;
};

/// A CaughtEmber started a spot fire.
struct CaughtEmber {
  std::uint32_t fire;  ///< The index in the launch.
  PendingIgnition ember;
};

/// Returns the cells that timing a link can read, as offsets from its start.
BURNSCAPE_HD Box reach_of(LinkShape shape) {
  return {math::min<int>(shape.columns, 0) - 1, math::min<int>(shape.rows, 0) - 1,
          math::max<int>(shape.columns, 0) + 2, math::max<int>(shape.rows, 0) + 2};
}

struct GpuPeriod {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t spot_threshold;
  std::uint32_t weather;
};

/// A GpuFire describes one fire to the kernel. Its ranges index the arrays of FrontJob.
struct GpuFire {
  Box window;  ///< Its sides are multiples of a page's.
  Box tiles;   ///< The storage tiles over its part of the grid, which start at `first_tile` in row-major
               ///< order.
  std::uint32_t first_tile;
  std::uint32_t first_seed;
  std::uint32_t end_seed;
  std::uint32_t first_period;
  std::uint32_t periods;
  std::uint32_t first_day;
  std::uint32_t ember_key;
  BatchWeight weight;
  std::int64_t max_cells = INT64_MAX;  ///< These three are as in FireCourse.
  std::size_t held_after = SIZE_MAX;
  std::int64_t large_cells = 0;
};

struct FrontResult {
  GpuEnd end;
  std::uint32_t is_fire;
  std::uint32_t reached_edge;
  std::uint32_t cells;
  std::uint32_t spot_fires;
  std::uint32_t periods;     ///< The number through which it burned.
  std::uint32_t first_cell;  ///< Where its cells start in `FrontListing::cells`.
};

/// FrontMemory is the working memory of all blocks. Each has `room` items of a list, which is a power of two,
/// and pages for as many cells.
struct FrontMemory {
  static constexpr std::size_t bytes_per_cell =
      (sizeof(FrontPage) + 8) / front_page_cells + 1 + 2 * sizeof(QueuedCell) + sizeof(BurnedCell) +
      sizeof(LinkFire) + sizeof(FrontCell) + sizeof(PendingIgnition);

  std::uint32_t room;
  std::int64_t window_pages;  ///< The entries of each block.
  PageEntry* entries;
  FrontPage* pages;
  std::uint32_t* places;    ///< The entry of each page.
  std::uint32_t* requests;  ///< The pages whose metrics are to be computed.
  QueuedCell* open;
  QueuedCell* wave;
  BurnedCell* burned;
  LinkFire* crossings;
  FrontCell* front;
  PendingIgnition* embers;
};

/// A FrontListing returns each fire's own cells to the host, for the products that need them.
struct FrontListing {
  BurnedCell* cells = nullptr;  ///< If this is null, fires add to the tiles' totals instead.
  CaughtEmber* embers = nullptr;
  std::uint32_t* daily_cells = nullptr;  ///< A fire's area after each of its periods.
  std::uint32_t max_cells = 0;
  std::uint32_t max_embers = 0;
};

/// FrontProgress is what the blocks of a launch share.
struct FrontProgress {
  std::uint32_t next_fire;
  std::uint32_t listed_cells;
  std::uint32_t listed_embers;
};

/// A FrontJob is one launch's fires. Each block takes one after another until none is left.
struct FrontJob {
  const GpuFire* fires;
  std::uint32_t fire_count;
  const QueuedCell* seeds;
  const GpuPeriod* periods;
  const GpuWeather* weathers;
  const std::byte* parcel;
  const GroundTile* grounds;
  const std::uint32_t* tiles;  ///< Indices into `grounds`.
  StencilTables tables;
  const Box* stencil_reaches;  ///< The cells that each stencil's links read, as offsets from their start.
  Box grid;
  MetricTerms terms;
  Acceleration acceleration;
  std::uint32_t ember_delay_ticks;
  bool with_flames;
  SumPlan plan;
  FrontMemory memory;
  FrontListing listing;
  FrontProgress* progress;
  FrontResult* results;
  const int* stop;
};

/// BurnFronts is the kernel that burns a FrontJob under one behaviour model.
template <class Model>
struct BurnFronts {
  FrontJob job;
};

}  // namespace burnscape

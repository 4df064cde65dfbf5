#pragma once

#include "kernels/cuda/atomic_sums.cuh"
#include "kernels/cuda/block_list.cuh"
#include "kernels/spread/gpu_fronts.hpp"

namespace burnscape {

/// FrontCounts lie in a block's shared memory. Those named after a list count the items ever added to it.
struct FrontCounts {
  unsigned end;  ///< A GpuEnd.
  unsigned places;
  unsigned requests;
  unsigned open;
  unsigned wave;
  unsigned burned;
  unsigned crossings;
  unsigned front;
  unsigned embers;
};

/// FrontPages are one thread's view of the cells round a block's fire. Threads `request` the cells that they
/// will read, wait for each other, `compute` them together, and wait again. So behaviour is worked out only
/// where the front comes, once in each period.
class FrontPages {
 public:
  __device__ FrontPages(const FrontJob& job, const GpuFire& fire, FrontCounts& counts)
      : job_(job),
        fire_(fire),
        counts_(counts),
        entries_(job.memory.entries + blockIdx.x * job.memory.window_pages),
        pages_(job.memory.pages + std::int64_t{blockIdx.x} * (job.memory.room / front_page_cells)),
        places_(job.memory.places, job.memory.room / front_page_cells, counts.places, counts.end),
        requests_(job.memory.requests, job.memory.room / front_page_cells, counts.requests, counts.end) {}

  /// Asks for a box's metrics in a period, counted from 1. A box that leaves the window ends the attempt.
  __device__ void request(Box cells, std::uint32_t period) {
    const Cell first{cells.west, cells.north};
    const Cell last{cells.east - 1, cells.south - 1};
    if (!window_.contains(first) || !window_.contains(last)) {
      atomicExch(&counts_.end, static_cast<unsigned>(GpuEnd::left_window));
      return;
    }
    const Cell begin = square_of(first);
    const Cell end = square_of(last);
    for (int row = begin.row; row <= end.row; ++row) {
      for (int column = begin.column; column <= end.column; ++column)
        request_page(row * squares_per_row() + column, period);
    }
  }

  template <class Model>
  __device__ void compute(const GpuWeather& weather) {
    for (unsigned item = threadIdx.x; item < requests_.size() * front_page_cells; item += front_threads) {
      const std::uint32_t number = requests_[item / front_page_cells];
      const auto place = static_cast<int>(places_[number]);
      const auto index = static_cast<int>(item % front_page_cells);
      const Cell cell{window_.west + place % squares_per_row() * front_page_side + index % front_page_side,
                      window_.north + place / squares_per_row() * front_page_side + index / front_page_side};
      FrontPage& page = pages_[number];
      if (number >= pages_cleared_) {
        page.inverted_arrivals[index] = 0;
        page.link_flames[index] = {};
      }
      if (job_.grid.contains(cell)) {
        ground_at(cell).describe<Model>(cell, weather, job_.parcel, job_.terms, page.metrics[index],
                                        job_.with_flames || job_.terms.spots ? &page.flames[index] : nullptr);
      } else {
        page.metrics[index] = {};
      }
    }
    pages_cleared_ = places_.size();
    requests_.drop();
  }

  __device__ void refresh() {
    places_.refresh();
    requests_.refresh();
  }

  /// Leaves the entries as zeros, for the next fire.
  __device__ void release() const {
    const unsigned pages = math::min(places_.size(), job_.memory.room / front_page_cells);
    for (unsigned page = threadIdx.x; page < pages; page += front_threads) entries_[places_[page]] = {};
  }

  /// Returns the ground of a cell of the grid.
  [[nodiscard]] __device__ const GroundTile& ground_at(Cell cell) const {
    return job_.grounds[job_.tiles[fire_.first_tile + fire_.tiles.index_of(gpu_tile_of(cell))]];
  }

  /// These four are for cells that have been computed.
  [[nodiscard]] __device__ const TravelTimeMetric& metric(Cell cell) const {
    return page_of(cell).metrics[index_of(cell)];
  }
  [[nodiscard]] __device__ const FlameParameters& flames(Cell cell) const {
    return page_of(cell).flames[index_of(cell)];
  }
  [[nodiscard]] __device__ FlameKeys& link_flames(Cell cell) const {
    return page_of(cell).link_flames[index_of(cell)];
  }
  [[nodiscard]] __device__ std::uint32_t* inverted_arrival(Cell cell) const {
    return &page_of(cell).inverted_arrivals[index_of(cell)];
  }

  /// Returns the arrival time of any cell, or `never`.
  [[nodiscard]] __device__ std::uint32_t arrival(Cell cell) const {
    return window_.contains(cell) && entry_of(cell).page != 0 ? ~read_fresh(inverted_arrival(cell)) : never;
  }

 private:
  [[nodiscard]] __device__ int squares_per_row() const { return window_.width() / front_page_side; }
  [[nodiscard]] __device__ Cell square_of(Cell cell) const {
    return {(cell.column - window_.west) / front_page_side, (cell.row - window_.north) / front_page_side};
  }
  [[nodiscard]] __device__ const PageEntry& entry_of(Cell cell) const {
    const Cell square = square_of(cell);
    return entries_[square.row * squares_per_row() + square.column];
  }
  [[nodiscard]] __device__ FrontPage& page_of(Cell cell) const { return pages_[entry_of(cell).page - 1]; }
  __device__ static int index_of(Cell cell) {
    return (cell.row & (front_page_side - 1)) * front_page_side + (cell.column & (front_page_side - 1));
  }

  __device__ void request_page(int place, std::uint32_t period) {
    PageEntry& entry = entries_[place];
    // Of the threads that ask at once, only the one that changes the entry's period goes on.
    if (read_fresh(&entry.period) == period || atomicExch(&entry.period, period) == period) return;
    if (entry.page == 0) entry.page = places_.add(place);
    if (entry.page != 0) {
      requests_.add(entry.page - 1);
    } else {
      atomicExch(&entry.period, 0U);
    }
  }

  const FrontJob& job_;
  const GpuFire& fire_;
  const Box window_ = fire_.window;
  FrontCounts& counts_;
  PageEntry* entries_;
  FrontPage* pages_;
  BlockList<std::uint32_t> places_;
  BlockList<std::uint32_t> requests_;
  unsigned pages_cleared_ = 0;
};

}  // namespace burnscape

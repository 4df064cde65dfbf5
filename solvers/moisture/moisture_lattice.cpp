#include "solvers/moisture/moisture_lattice.hpp"

#include <atomic>
#include <mutex>

#include "kernels/device/simd_target.hpp"
#include "model/land_run.hpp"

namespace burnscape {
namespace {

constexpr float lowest_node_m = -600;
constexpr float elevation_step_m = 300;
constexpr int elevation_nodes = 33;
/// The tilt runs from -1 to 1 along each axis, so on gentle ground its nodes are 19 degrees of slope apart.
constexpr int tilt_nodes = 7;
constexpr float tilt_step = 2.0F / (tilt_nodes - 1);
constexpr int sites_per_level = tilt_nodes * tilt_nodes;
constexpr int sites_per_start = elevation_nodes * sites_per_level;

/// An Axis is where cells lie along one axis of the lattice, between a node and the next.
struct Axis {
  Floats share;
  Ints stride;  ///< The difference between the numbers of those two nodes.
};

class MoistureLattice {
 public:
  MoistureLattice(StationRecord record, std::span<const Moisture> starts) : record_(std::move(record)) {
    for (const Moisture& moisture : starts) {
      const std::pair start(moisture.dead_10h, moisture.dead_100h);
      const auto index = static_cast<int>(std::ranges::find(starts_, start) - starts_.begin());
      if (index == std::ssize(starts_)) starts_.push_back(start);
      first_node_.push_back(index * sites_per_start * run_cells);
    }
    series_ = std::vector<std::atomic<const MoistureByCover*>>(starts_.size() * sites_per_start);
    sites_ = std::vector<Site>(series_.size());
    for (const ConditioningSpell& spell : record_.spells)
      times_s_.insert(times_s_.end(), spell.times_s.begin(), spell.times_s.end());
  }

  [[nodiscard]] std::ptrdiff_t index_of(double time_s) const {
    return std::lower_bound(times_s_.begin(), times_s_.end() - 1, time_s) - times_s_.begin();
  }

  /// Interpolates within the simplex that holds each cell (Kuhn 1960), which has 5 corners where a box
  /// has 16.
  MoistureRun at(const LandRun& land, std::ptrdiff_t time) {
    const Ints fuels = land.fuel & land.is_mapped();
    Ints node = each_cell([&](int cell) { return first_node_[fuels[cell]]; });
    const auto place = [&](Floats position, int nodes, int stride) {
      const Floats within = at_most(at_least(position, 0), static_cast<float>(nodes) - 1.0001F);
      node += truncated(within) * stride;
      return Axis{within - to_real(truncated(within)), stride + Ints{}};
    };
    const Vector2<Floats> tilt =
        -1 / (tilt_step * root(1 + dot(land.gradient, land.gradient))) * land.gradient;
    std::array axes{place(land.canopy.cover * (run_cells - 1), run_cells, 1),
                    place(tilt.x + 1 / tilt_step, tilt_nodes, run_cells),
                    place(tilt.y + 1 / tilt_step, tilt_nodes, tilt_nodes * run_cells),
                    place((land.elevation_m - lowest_node_m) / elevation_step_m, elevation_nodes,
                          sites_per_level * run_cells)};
    const auto order = [](Axis& first, Axis& second) {
      const Ints swaps = first.share < second.share;
      const Axis larger{swaps ? second.share : first.share, swaps ? second.stride : first.stride};
      second = {swaps ? first.share : second.share, swaps ? first.stride : second.stride};
      first = larger;
    };
    order(axes[0], axes[1]);
    order(axes[2], axes[3]);
    order(axes[0], axes[2]);
    order(axes[1], axes[3]);
    order(axes[1], axes[2]);

    MoistureRun sum{};
    Floats last_share = each<Floats>(1);
    for (const Axis& axis : axes) {
      add_corner(sum, node, time, last_share - axis.share);
      node += axis.stride;
      last_share = axis.share;
    }
    add_corner(sum, node, time, last_share);
    return sum;
  }

 private:
  struct Site {
    std::once_flag is_run;
    std::vector<MoistureByCover> series;
  };

  void add_corner(MoistureRun& sum, Ints node, std::ptrdiff_t time, Floats weight) {
    const PackedMoisture* found[run_cells];
    for (int cell = 0; cell < run_cells; ++cell) {
      const unsigned number = node[cell];
      const MoistureByCover* series = series_[number / run_cells].load(std::memory_order_acquire);
      if (series == nullptr) series = run_site(number / run_cells);
      found[cell] = &series[time][number % run_cells];
    }
    const Ints both = each_cell([&](int cell) { return static_cast<int>(found[cell]->dead_1h_and_10h); });
    const Ints largest = each_cell([&](int cell) { return static_cast<int>(found[cell]->dead_100h); });
    const Floats unit = packed_moisture_unit * weight;
    sum.dead_1h += unit * to_real(both & 0xFFFF);
    sum.dead_10h += unit * to_real(both >> 16 & 0xFFFF);
    sum.dead_100h += unit * to_real(largest);
  }

  [[gnu::noinline]] const MoistureByCover* run_site(unsigned number) {
    Site& site = sites_[number];
    std::call_once(site.is_run, [&] {
      const auto tilt_of = [](unsigned index) {
        return tilt_step * static_cast<double>(index % tilt_nodes) - 1;
      };
      const unsigned level = number / sites_per_level % elevation_nodes;
      const auto [start_10h, start_100h] = starts_[number / sites_per_start];
      site.series = condition_site(record_, {lowest_node_m + elevation_step_m * static_cast<double>(level),
                                             {tilt_of(number), tilt_of(number / tilt_nodes)},
                                             start_10h,
                                             start_100h});
      series_[number].store(site.series.data(), std::memory_order_release);
    });
    return site.series.data();
  }

  StationRecord record_;
  std::vector<double> times_s_;
  std::vector<std::pair<double, double>> starts_;  ///< The distinct starting moistures of the two sticks.
  std::vector<int> first_node_;                    ///< For each fuel number, the first node of its lattice.
  /// These point to the sites' series, and are null until a site has been run.
  std::vector<std::atomic<const MoistureByCover*>> series_;
  std::vector<Site> sites_;
};

}  // namespace

DeadMoistureSource conditioned_moisture(StationRecord record, std::span<const Moisture> starts) {
  return [lattice = std::make_shared<MoistureLattice>(std::move(record), starts)](const Conditions& now) {
    return [&own = *lattice, time = lattice->index_of(now.time_s),
            factor = static_cast<float>(now.perturbation.dead_moisture_factor)](const LandRun& land) {
      MoistureRun run;
      run_vectorised([&] {
        run = own.at(land, time);
        run = {{factor * run.dead_1h, factor * run.dead_10h, factor * run.dead_100h}};
      });
      return run;
    };
  };
}

std::size_t conditioning_bytes(std::size_t times, std::size_t starts, double relief_m) {
  constexpr std::size_t bytes_per_site = 48;
  const auto levels = static_cast<std::size_t>(relief_m / elevation_step_m) + 3;
  return starts *
         (sites_per_start * bytes_per_site + levels * sites_per_level * times * sizeof(MoistureByCover));
}

}  // namespace burnscape

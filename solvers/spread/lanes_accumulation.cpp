#include "solvers/spread/lanes_accumulation.hpp"

#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {
namespace {

template <class Tick>
class LanesAccumulator : SettledBatch<Tick> {
 public:
  LanesAccumulator(const SettledBatch<Tick>& settled, Tally& tally)
      : SettledBatch<Tick>(settled), tally_(tally) {}

  void gather() {
    if (options.keep_arrivals) keep_arrivals();
    if (problem.spots()) count_spot_fires();
    if (products_.assets != nullptr) find_assets_hit();
    if (!products_.area_times_s.empty()) measure_growth();
    if (products_.has_flames()) sum_flames();
    count_and_clear();
    outcome_.add_to(tally_, batch, problem, products_);
  }

 private:
  using SettledBatch<Tick>::batch, SettledBatch<Tick>::problem, SettledBatch<Tick>::options,
      SettledBatch<Tick>::window, SettledBatch<Tick>::kernels;
  using Links = LinkTile<Tick>;

  [[nodiscard]] Box visited() const { return link_tiling.cells_of(window.visited_tiles()); }
  [[nodiscard]] float minutes_of(Tick left) const { return problem.minutes_of(at_ignition_ - left); }

  /// Adds `value_of(index)` to a plane for each cell of a row's mask.
  template <class ValueOf>
  void add_to_layer(int layer, Cell west_end, std::uint64_t cells, ValueOf value_of) {
    std::uint64_t* sums = &tally_.layers[layer].around(west_end)[west_end];
    for (; cells != 0; cells &= cells - 1) sums[std::countr_zero(cells)] += value_of(std::countr_zero(cells));
  }

  void keep_arrivals() {
    for (int lane = 0; lane < std::ssize(batch); ++lane) {
      if ((outcome_.is_fire >> lane & 1) == 0) continue;
      tally_.arrivals.push_back({batch[lane].number, tabulate_burned(visited(), [&](Cell cell) {
                                   const Tick left = window.lanes_at(cell)->left[lane];
                                   return left > 0 ? minutes_of(left) : no_data_value;
                                 })});
    }
  }

  void count_spot_fires() {
    const auto count = [&](int lane, Cell from, Ember ember, Tick left) {
      if (window.lanes_at(ember.landing)->left[lane] != left) return;
      ++outcome_.spot_fires[lane];
      if (options.keep_arrivals)
        tally_.embers.push_back(
            {batch[lane].number, from, ember.landing, minutes_of(left + ember.ticks), minutes_of(left)});
    };
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      window.for_each_ember(west_end, burned, links, kernels, this->ember_keys, count);
    });
  }

  void find_assets_hit() {
    for (const FeatureCell& asset : products_.assets->cells_within(visited())) {
      std::uint32_t fires = 0;
      for (int lane = 0; lane < batch_lanes; ++lane)
        fires |= window.lanes_at(asset.cell)->left[lane] != 0 ? 1U << lane : 0;
      if (fires != 0) outcome_.assets_hit[asset.ignition] |= fires;
    }
  }

  void measure_growth() {
    const AreaSteps steps = area_steps_of(problem, products_);
    outcome_.growth.resize(std::size_t{batch_lanes} * steps.count);
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& /*links*/) {
      for (; burned != 0; burned &= burned - 1) {
        const Tick* left = window.lanes_at(west_end)[std::countr_zero(burned)].left;
        for (int lane = 0; lane < batch_lanes; ++lane) {
          if (left[lane] != 0)
            ++outcome_.growth[steps.step_of(at_ignition_ - left[lane]) * batch_lanes + lane];
        }
      }
    });
  }

  void sum_flames() {
    const auto flames_at = [&](Cell west_end, const Links& links) {
      return FlameSegment<Tick>{window.flames_at(west_end), links.link_flames_cm.data(),
                                &links.head_flames_cm[Links::index_of(west_end)]};
    };
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      kernels.trace(window.segment_at(west_end, links), flames_at(west_end, links), burned);
    });
    FlameSums sums{};
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      kernels.sum_flames(window.lanes_at(west_end), flames_at(west_end, links), burned, products_.breaks,
                         sums);
      for (int layer = 0; layer <= products_.breaks.count; ++layer)
        add_to_layer(products_.layers.flames + layer, west_end, burned,
                     [&](int cell) { return weight_.weight * sums[layer][cell]; });
    });
  }

  void count_and_clear() {
    const SumLayers& layers = products_.layers;
    LaneTotals totals;
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      std::uint32_t* counts = &tally_.counts.around(west_end)[west_end];
      std::array<std::uint32_t, link_tile_side> before;
      if (layers.weight >= 0 || layers.squares >= 0) std::copy_n(counts, link_tile_side, before.begin());
      kernels.accumulate(window.lanes_at(west_end), burned, links.on_edge[west_end.row % link_tile_side],
                         counts, totals);
      const auto fires_in = [&](int cell) -> std::uint64_t { return counts[cell] - before[cell]; };
      if (layers.weight >= 0)
        add_to_layer(layers.weight, west_end, burned,
                     [&](int cell) { return weight_.weight * fires_in(cell); });
      if (layers.squares >= 0)
        add_to_layer(layers.squares, west_end, burned,
                     [&](int cell) { return weight_.square * fires_in(cell) * fires_in(cell); });
    });
    for (int lane = 0; lane < batch_lanes; ++lane) {
      outcome_.cells[lane] = totals.cells[lane];
      outcome_.reached_edge |= totals.reached_edge[lane] != 0 ? 1U << lane : 0;
    }
  }

  Tally& tally_;
  const Products& products_ = options.products;
  BatchWeight weight_ = problem.weight;
  std::uint32_t at_ignition_ = problem.duration_ticks() + 1;
  BatchOutcome outcome_{.is_fire = this->is_fire};
};

}  // namespace

template <class Tick>
void accumulate(const SettledBatch<Tick>& settled, Tally& tally) {
  LanesAccumulator<Tick>(settled, tally).gather();
}

template void accumulate(const SettledBatch<std::uint16_t>& settled, Tally& tally);
template void accumulate(const SettledBatch<std::uint32_t>& settled, Tally& tally);

}  // namespace burnscape

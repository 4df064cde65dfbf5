#include "solvers/spread/link_store.hpp"

#include <limits>

#include "kernels/device/simd_target.hpp"
#include "solvers/spread/metric_field.hpp"

namespace burnscape {

/// A LinkBuilder makes tiles of links on one thread. It keeps the metrics of the last few, since the links of
/// neighbouring tiles cross the same cells.
class LinkBuilder {
 public:
  LinkBuilder(LandTiles& land, bool with_flames, const SpreadSettings& settings)
      : with_flames_(with_flames),
        spots_(settings.spots()),
        field_(land, with_flames || spots_),
        timer_(settings.acceleration, with_flames) {}

  template <class Tick>
  LinkTile<Tick> build(Box box, const SpreadProblem& problem, std::size_t kept_bytes) {
    field_.use(problem, problem.conditions);
    if (std::exchange(scenario_, problem.scenario) != problem.scenario || field_.bytes() > kept_bytes)
      field_.clear();
    const auto limit = static_cast<std::int32_t>(std::min<std::uint32_t>(
        {problem.duration_ticks(), std::numeric_limits<Tick>::max() - 1U, blocked - 1U}));
    LinkTile<Tick> tile{.starts = std::vector<std::uint32_t>(link_tile_cells + 1)};
    if (with_flames_) tile.head_flames_cm.resize(link_tile_cells);
    if (spots_) tile.plumes.resize(link_tile_cells);
    auto& links = std::get<std::vector<Link<Tick>>>(links_);
    links.resize(link_tile_cells * max_links + 1);
    flames_cm_.resize(with_flames_ ? links.size() : 0);
    run_vectorised([&] {
      for (Cell first{box.west, box.north}; first.row < box.south; ++first.row) {
        for (first.column = box.west; first.column < box.east; first.column += run_cells) {
          describe(first, tile);
          add_links(first, limit, &tile.starts[LinkTile<Tick>::index_of(first)], links.data());
        }
      }
    });
    tile.links.assign(links.begin(), links.begin() + tile.starts.back());
    if (with_flames_) tile.link_flames_cm.assign(flames_cm_.begin(), flames_cm_.begin() + tile.starts.back());
    return tile;
  }

 private:
  /// Fills in all that a tile holds for a run of cells, but for their links.
  template <class Tick>
  void describe(Cell first, LinkTile<Tick>& tile) {
    const MetricRun& run = field_.run_at(first);
    const auto mark = [&](RowMasks& masks, std::uint64_t cells) {
      masks[first.row % link_tile_side] |= cells << (first.column % link_tile_side);
    };
    mark(tile.mapped, bits_of(run.metrics.is(TravelTimeMetric::mapped)));
    mark(tile.burnable, bits_of(run.metrics.is(TravelTimeMetric::burnable)));
    mark(tile.carries_fire, bits_of(run.metrics.carries_fire()));
    if (first.column % land_tile_side == 0)
      mark(tile.on_edge, field_.land_at(first).on_edge[first.row % land_tile_side]);
    const int index = LinkTile<Tick>::index_of(first);
    if (with_flames_) {
      const Ints head_cm = run.flames.flame_cm(each<Floats>(1));
      for (int lane = 0; lane < run_cells; ++lane) tile.head_flames_cm[index + lane] = head_cm[lane];
    }
    if (!spots_ || run.crowning_cells() == 0) return;
    mark(tile.torching, run.crowning_cells());
    std::ranges::copy(field_.plumes_at(first, run.crowning_cells()), &tile.plumes[index]);
  }

  template <class Tick>
  void add_links(Cell first, std::int32_t limit, std::uint32_t* starts, Link<Tick>* links) {
    const MetricRun& run = field_.run_at(first);
    const unsigned cells = bits_of(run.metrics.carries_fire());
    timer_.time(
        first, cells, [&](Cell near) -> const MetricRun& { return field_.run_at(near); },
        [](int /*shape*/) { return ~0U; });
    const LinkShape* shapes = table_.shapes.data();
    std::uint32_t count = starts[0];
    for (int lane = 0; lane < run_cells; starts[++lane] = count) {
      if ((cells >> lane & 1) == 0) continue;
      for (const std::uint16_t shape : table_.stencils[run.metrics.stencil[lane]].links()) {
        const std::int32_t ticks = timer_.ticks(shape, lane);
        links[count] = {shapes[shape].columns, shapes[shape].rows, static_cast<Tick>(ticks)};
        if (with_flames_) flames_cm_[count] = timer_.flame_cm(shape, lane);
        count += ticks <= limit ? 1 : 0;
      }
    }
  }

  const StencilTable& table_ = stencil_table();
  bool with_flames_;
  bool spots_;
  int scenario_ = -1;
  MetricField field_;
  RunTimer timer_;
  std::tuple<std::vector<Link<std::uint16_t>>, std::vector<Link<std::uint32_t>>> links_;
  std::vector<std::uint16_t> flames_cm_;
};

template <class Tick>
LinkStore<Tick>::LinkStore(const SpreadProblems& problems, LandTiles& land, std::size_t budget_bytes,
                           bool with_flames)
    : problems_(problems),
      land_(land),
      with_flames_(with_flames),
      builder_bytes_(std::min<std::size_t>(budget_bytes / 16, 8'000'000)),
      tiles_((budget_bytes - builder_bytes_) / max_tile_bytes(),
             [this](Cell place, int scenario) { return build(place, scenario); }) {}

template <class Tick>
std::size_t LinkStore<Tick>::max_tile_bytes() const {
  return link_tile_cells * (max_links * sizeof(Link<Tick>) + sizeof(std::uint32_t) +
                            (with_flames_ ? (max_links + 1) * sizeof(std::uint16_t) : 0) +
                            (problems_.front().spots() ? sizeof(Plume) : 0));
}

template <class Tick>
LinkTile<Tick> LinkStore<Tick>::build(Cell place, int scenario) {
  std::unique_lock lock(idle_mutex_);
  if (idle_.empty()) idle_.push_back(std::make_shared<LinkBuilder>(land_, with_flames_, problems_.front()));
  const std::shared_ptr<LinkBuilder> builder = std::move(idle_.back());
  idle_.pop_back();
  const std::size_t kept_bytes = builder_bytes_ / std::max<std::size_t>(builders_, 1);
  lock.unlock();
  LinkTile<Tick> tile = builder->build<Tick>(link_tiling.cells_of(place), problems_[scenario], kept_bytes);
  lock.lock();
  idle_.push_back(builder);
  builders_ = std::max(builders_, idle_.size());
  return tile;
}

template class LinkStore<std::uint16_t>;
template class LinkStore<std::uint32_t>;

}  // namespace burnscape

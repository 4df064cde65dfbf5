#include "solvers/spread/gpu_link_store.hpp"

#include "base/threads.hpp"
#include "kernels/spread/gpu_fronts.hpp"
#include "kernels/spread/stencil_table.hpp"
#include "solvers/spread/metric_store.hpp"

namespace burnscape {
namespace {

constexpr std::size_t side_with_margins = gpu_tile_side + 2 * longest_link;

std::vector<Box> stencil_reaches() {
  std::vector<Box> reaches;
  for (const Stencil& stencil : stencil_table().stencils) {
    Box& reach = reaches.emplace_back(reach_of({}));
    for (const std::uint16_t shape : stencil.links())
      reach = hull(reach, reach_of(stencil_table().shapes[shape]));
  }
  return reaches;
}

}  // namespace

GpuStencils::GpuStencils(Gpu& gpu)
    : stencils_(&gpu, stencil_table().stencils),
      shapes_(&gpu, stencil_table().shapes),
      pieces_(&gpu, stencil_table().pieces),
      reaches_(&gpu, stencil_reaches()) {}

GpuLinkStore::GpuLinkStore(Gpu& gpu, SpreadProblems problems, GpuGrounds& grounds, const BurnOptions& options,
                           std::size_t budget_bytes)
    : gpu_(gpu),
      problems_(std::move(problems)),
      grounds_(grounds),
      options_(options),
      with_flames_(options.products.has_flames() || problems_.front().spots()),
      tiles_(budget_bytes) {}

template <class Tick>
void GpuLinkStore::hold(const LinkKeys& wanted, StencilTables tables) {
  const std::vector<LinkKey> missing =
      tiles_.make_room(wanted, tile_bytes<Tick>(), [](const LinkKey&, LinkTile&) {});
  if (missing.empty()) return;
  BoxMetrics near{{&gpu_, side_with_margins * side_with_margins}};
  if (with_flames_) near.flames = {&gpu_, near.metrics.size()};
  const auto build = [&](const LinkKey& key) {
    LinkTile tile{{&gpu_, sizeof(GpuTile<Tick>)}};
    if (with_flames_) tile.flames = {&gpu_, 1};
    tiles_.add(key, std::move(tile), tile_bytes<Tick>());
    const SpreadProblem problem = problems_[key.scenario];
    const Box cells = cells_of(key);
    gpu_.launch(BuildLinks<Tick>{{near.metrics.data(), cells.grown(longest_link)},
                                 tables,
                                 problem.acceleration,
                                 std::min<std::uint32_t>(problem.duration_ticks(),
                                                         std::numeric_limits<Tick>::max() - 1),
                                 cells,
                                 parts_of<Tick>(key),
                                 {near.flames.data(), cells.grown(longest_link)}},
                {{0, 0, max_links, static_cast<int>(cells.area())}});
  };
  has_device_weather(problems_.front()) ? compute_on_device(missing, near, build)
                                        : compute_on_host(missing, near, build);
}

void GpuLinkStore::compute_on_device(std::span<const LinkKey> keys, BoxMetrics& into,
                                     const std::function<void(const LinkKey&)>& use) {
  GpuWeathers weathers(problems_.front().sources);
  std::map<int, std::uint32_t> weather_of;
  for (const LinkKey& key : keys) {
    if (!weather_of.contains(key.scenario))
      weather_of[key.scenario] = weathers.add(problems_[key.scenario].conditions);
  }
  weathers.pack(options_.threads);
  const Buffer<std::byte> parcel(&gpu_, weathers.parcel());
  for (const LinkKey& key : keys) {
    const Box box = cells_of(key).grown(longest_link);
    const auto launch = [&]<class Model>(const Model& /*model*/) {
      gpu_.launch(ComputeMetrics<Model>{grounds_.at(key.place),
                                        weathers.weathers()[weather_of[key.scenario]],
                                        parcel.data(),
                                        problems_.front().metric_terms(),
                                        {into.metrics.data(), box},
                                        {into.flames.data(), box}},
                  {box});
    };
    std::visit(launch, weathers.model());
    use(key);
  }
}

void GpuLinkStore::compute_on_host(std::span<const LinkKey> keys, BoxMetrics& into,
                                   const std::function<void(const LinkKey&)>& use) {
  // A thread holds a box's landscape and its metrics.
  const std::size_t bytes_each =
      into.metrics.size() * (sizeof(LandCell) + sizeof(TravelTimeMetric) + sizeof(FlameParameters));
  const auto threads = std::clamp<std::size_t>(options_.cache_bytes / 2 / bytes_each, 1, options_.threads);
  while (!keys.empty()) {
    options_.heartbeat(0);
    std::vector<CellMetrics> found(std::min(keys.size(), threads));
    parallel_for(options_.threads, std::ssize(found), [&](std::int64_t index) {
      const SpreadProblem longest = problems_[keys[index].scenario];
      found[index] =
          compute_metrics(longest.under(longest.conditions),
                          longest.landscape->read(cells_of(keys[index]).grown(longest_link)), with_flames_);
    });
    for (const CellMetrics& one : found) {
      into.metrics.write(one.metrics.values());
      into.flames.write(one.flames.values());
      use(keys.front());
      keys = keys.subspan(1);
    }
  }
}

template void GpuLinkStore::hold<std::uint16_t>(const LinkKeys&, StencilTables);
template void GpuLinkStore::hold<std::uint32_t>(const LinkKeys&, StencilTables);

}  // namespace burnscape

#include "solvers/reference/heap_engine.hpp"

#include <queue>

#include "solvers/spread/link_store.hpp"

namespace burnscape {
namespace {

class HeapEngine final : public SpreadEngine {
 public:
  HeapEngine(const SpreadProblem& problem, const BurnOptions& options)
      : problem_(problem),
        grid_(problem.landscape->grid().box()),
        keep_arrivals_(options.keep_arrivals),
        products_(options.products),
        flames_(products_.has_flames() ? grid_.area() : 0),
        arrival_(grid_.area(), unburned),
        counts_(grid_) {
    LandTiles land(*problem.landscape, options.cache_bytes / 4);
    LinkStore<std::uint32_t> store(problem, land, options.cache_bytes / 2, !flames_.empty());
    for_each_cell(grid_, [&](Cell cell) { add_node(*store.tile(link_tiling.tile_of(cell)), cell); });
    first_edge_.push_back(static_cast<std::uint32_t>(edges_.size()));
  }

  void burn(const NextBatch& next) override {
    while (const std::optional<FireBatch> batch = next()) {
      for (const Ignition& ignition : *batch) burn_one(ignition);
    }
  }

  Tally take_tally() override {
    for_each_cell(storage_tiling.tiles_over(grid_), [&](Cell place) {
      const Box box = storage_tiling.cells_of(place);
      tally_.counts.around({box.west, box.north}).paste(counts_);
    });
    counts_ = Raster<std::uint32_t>(grid_);
    return std::exchange(tally_, {});
  }

 private:
  static constexpr std::uint32_t unburned = UINT32_MAX;

  struct Edge {
    std::uint32_t target;
    std::uint32_t ticks;
  };
  /// Flames are the longest and the shortest of the links that brought the fire to a cell first.
  struct Flames {
    std::uint32_t longest_cm = 0;
    std::uint32_t shortest_cm = UINT16_MAX;
  };
  struct Node {
    bool mapped;
    bool burnable;
    bool on_edge;
    bool carries_fire;
  };

  void add_node(const LinkTile<std::uint32_t>& tile, Cell cell) {
    using Tile = LinkTile<std::uint32_t>;
    nodes_.push_back({Tile::has(tile.mapped, cell), Tile::has(tile.burnable, cell),
                      Tile::has(tile.on_edge, cell), Tile::has(tile.carries_fire, cell)});
    first_edge_.push_back(static_cast<std::uint32_t>(edges_.size()));
    if (problem_.spots()) plumes_.push_back(tile.plumes[Tile::index_of(cell)]);
    const std::int64_t local = link_tiling.cells_of(link_tiling.tile_of(cell)).index_of(cell);
    for (std::uint32_t index = tile.starts[local]; index < tile.starts[local + 1]; ++index) {
      const Link<std::uint32_t> link = tile.links[index];
      const Cell target{cell.column + link.columns, cell.row + link.rows};
      edges_.push_back({static_cast<std::uint32_t>(grid_.index_of(target)), link.ticks});
      if (!flames_.empty()) edge_flames_cm_.push_back(tile.link_flames_cm[index]);
    }
    if (!flames_.empty()) head_flames_cm_.push_back(tile.head_flames_cm[local]);
  }

  void reach(std::uint32_t node, std::uint64_t ticks) {
    arrival_[node] = static_cast<std::uint32_t>(ticks);
    heap_.push(ticks << 32 | node);
  }

  /// Returns a fire's ember from a node as an edge, if it throws one that lands on fuel that carries fire.
  [[nodiscard]] std::optional<Edge> ember_from(std::uint32_t node, std::uint32_t key) const {
    const Cell from = grid_.cell_at(node);
    const std::uint32_t drawn = Spotting::draw(key, Spotting::key_of(from));
    if (plumes_[node].highest == 0 || drawn >= problem_.spotting.threshold) return std::nullopt;
    const Ember ember = problem_.spotting.ember(plumes_[node], from, drawn);
    if (!grid_.contains(ember.landing) || !nodes_[grid_.index_of(ember.landing)].carries_fire)
      return std::nullopt;
    return Edge{static_cast<std::uint32_t>(grid_.index_of(ember.landing)), ember.ticks};
  }

  void spread(std::uint32_t ember_key) {
    const std::uint64_t duration = problem_.duration_ticks();
    while (!heap_.empty()) {
      const std::uint64_t now = heap_.top() >> 32;
      const auto node = static_cast<std::uint32_t>(heap_.top());
      heap_.pop();
      if (now > arrival_[node]) continue;
      burned_.push_back(node);
      const auto follow = [&](Edge edge) {
        const std::uint64_t then = now + edge.ticks;
        if (then < arrival_[edge.target] && then <= duration) reach(edge.target, then);
      };
      for (std::uint32_t index = first_edge_[node]; index < first_edge_[node + 1]; ++index)
        follow(edges_[index]);
      if (const std::optional<Edge> ember = plumes_.empty() ? std::nullopt : ember_from(node, ember_key))
        follow(*ember);
    }
  }

  void burn_one(const Ignition& ignition) {
    bool is_fire = false;
    for (std::size_t index = 0; index < ignition.cells.size(); ++index) {
      const auto node = static_cast<std::uint32_t>(grid_.index_of(ignition.cells[index]));
      const std::uint32_t delay = problem_.departure_tick(ignition, index);
      is_fire = is_fire || nodes_[node].mapped;
      if (nodes_[node].burnable && delay < arrival_[node] && delay <= problem_.duration_ticks())
        reach(node, delay);
    }
    if (!is_fire) return;
    const std::uint32_t ember_key = problem_.ember_key(ignition.number);
    spread(ember_key);
    if (keep_arrivals_) tally_.arrivals.push_back(problem_.arrival_times(ignition, arrival_minutes()));
    FireRecord record{ignition.number, static_cast<std::int64_t>(burned_.size()), ignition.origin()};
    for (std::size_t index = 0; index < burned_.size() && !plumes_.empty(); ++index) {
      const std::optional<Edge> ember = ember_from(burned_[index], ember_key);
      record.spot_fires +=
          ember && arrival_[burned_[index]] + ember->ticks == arrival_[ember->target] ? 1 : 0;
    }
    if (!flames_.empty()) add_flames();
    for (const std::uint32_t node : burned_) {
      ++counts_.values()[node];
      record.reached_edge |= nodes_[node].on_edge ? 1 : 0;
      arrival_[node] = unburned;
    }
    burned_.clear();
    tally_.fires.push_back(record);
  }

  void add_flames() {
    for (const std::uint32_t node : burned_) {
      for (std::uint32_t index = first_edge_[node]; index < first_edge_[node + 1]; ++index) {
        if (arrival_[node] + edges_[index].ticks != arrival_[edges_[index].target]) continue;
        Flames& flames = flames_[edges_[index].target];
        flames = {std::max<std::uint32_t>(flames.longest_cm, edge_flames_cm_[index]),
                  std::min<std::uint32_t>(flames.shortest_cm, edge_flames_cm_[index])};
      }
    }
    for (const std::uint32_t node : burned_) {
      const auto [longest_cm, shortest_cm] = std::exchange(flames_[node], {});
      const std::uint32_t flame_cm = longest_cm == 0 ? head_flames_cm_[node] : (longest_cm + shortest_cm) / 2;
      const Cell cell = grid_.cell_at(node);
      tally_.layers[products_.layers.flames].around(cell)[cell] += flame_cm;
      for (int index = 0; index < products_.breaks.count; ++index)
        tally_.layers[products_.layers.flames + 1 + index].around(cell)[cell] +=
            flame_cm >= products_.breaks.cm[index] ? 1 : 0;
    }
  }

  [[nodiscard]] Raster<float> arrival_minutes() const {
    Box box;
    for (const std::uint32_t node : burned_) box = hull(box, Box::of(grid_.cell_at(node)));
    Raster<float> minutes(box, no_data_value);
    for (const std::uint32_t node : burned_)
      minutes[grid_.cell_at(node)] = problem_.minutes_of(arrival_[node]);
    return minutes;
  }

  const SpreadProblem& problem_;
  Box grid_;
  bool keep_arrivals_;
  Products products_;
  std::vector<Flames> flames_;
  std::vector<std::uint16_t> edge_flames_cm_;
  std::vector<std::uint16_t> head_flames_cm_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> first_edge_;
  std::vector<Edge> edges_;
  std::vector<Plume> plumes_;
  std::vector<std::uint32_t> arrival_;
  std::vector<std::uint32_t> burned_;
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> heap_;
  Raster<std::uint32_t> counts_;
  Tally tally_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_heap_engine(const SpreadProblem& problem, const BurnOptions& options) {
  return std::make_unique<HeapEngine>(problem, options);
}

}  // namespace burnscape

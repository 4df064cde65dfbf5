#include "base/threads.hpp"
#include "kernels/spread/gpu_fronts.hpp"
#include "model/fire_course.hpp"
#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/fire_recorder.hpp"
#include "solvers/spread/gpu_launch.hpp"

namespace burnscape {
namespace {

constexpr Tiling front_pages{front_page_side};
/// A window reaches this far beyond where fire may go, for the links that are timed at its front.
constexpr int front_margin = longest_link + front_page_side;
/// A weather's table of fuels takes about this much, on the device and twice on the host.
constexpr std::size_t bytes_per_weather = 64'000;
/// The listing has this part of each fire's room for cells, and as small a part again for embers.
constexpr std::size_t listed_part = 8;

/// Returns whether any product needs each fire's own cells, which the host then records.
bool needs_listing(const SpreadSettings& settings, const BurnOptions& options) {
  const Products& products = options.products;
  return options.keep_arrivals || settings.has_courses || products.has_effects() ||
         products.assets != nullptr || products.layers.squares >= 0 || !products.area_times_s.empty();
}

/// Gives each list of FrontMemory its part of one allocation.
void lay_out(FrontMemory& memory, std::byte* next, std::size_t blocks) {
  const auto take = [&]<class Item>(Item*& list, std::size_t cells_per_item) {
    list = reinterpret_cast<Item*>(next);
    next += blocks * memory.room / cells_per_item * sizeof(Item);
  };
  take(memory.pages, front_page_cells);
  take(memory.open, 1);
  take(memory.wave, 1);
  take(memory.burned, 1);
  take(memory.crossings, 1);
  take(memory.front, 1);
  take(memory.embers, 1);
  take(memory.places, front_page_cells);
  take(memory.requests, front_page_cells);
}

class FrontLaunch final : public GpuLaunch {
 public:
  explicit FrontLaunch(GpuWorkspace& workspace) : shared_(workspace) {}

  bool add(GpuTask& task) override {
    // A launch may exceed these two limits by one task.
    if (weathers_.size() * bytes_per_weather >
            std::min(shared_.launch_bytes(), shared_.options.cache_bytes) / 4 ||
        listing_bytes(fires_.size(), task.room) > max_listing_bytes() / 2)
      return false;
    const std::size_t first = fires_.size();
    std::int64_t window_pages = window_pages_;
    TilePlaces more;
    for (const Ignition& ignition : task.batch) {
      const GpuFire& fire = fires_.emplace_back(describe(ignition, task));
      window_pages = std::max(window_pages, fire.window.area() / front_page_cells);
      for_each_cell(fire.tiles, [&](Cell tile) {
        if (!grounds_.contains({tile.row, tile.column})) more.insert({tile.row, tile.column});
      });
    }
    if (grounds_.size() + more.size() > shared_.grounds.capacity() || window_pages > INT32_MAX ||
        shared_.cells_in(task.room) > 1U << 28 ||
        bytes_per_block(window_pages, task.room) > shared_.burning_bytes() ||
        listing_bytes(fires_.size(), task.room) > max_listing_bytes()) {
      fires_.resize(first);
      return false;
    }
    window_pages_ = window_pages;
    grounds_.merge(more);
    first_fires_.push_back(first);
    tasks.push_back(std::move(task));
    return true;
  }

  void prepare() override {
    weathers_.pack(shared_.options.threads);
    const std::vector<TilePlace> places(grounds_.begin(), grounds_.end());
    for (GpuFire& fire : fires_) {
      fire.first_tile = end_of(tiles_);
      for_each_cell(fire.tiles, [&](Cell tile) {
        tiles_.push_back(std::ranges::lower_bound(places, TilePlace{tile.row, tile.column}) - places.begin());
      });
      fire.first_day = std::exchange(days_, days_ + (lists_ ? fire.periods : 0));
    }
    shared_.grounds.read_ahead(grounds_);
  }

  void start() override {
    Gpu* gpu = &shared_.gpu;
    shared_.grounds.hold(grounds_);
    std::vector<GroundTile> grounds;
    for (const TilePlace place : grounds_) grounds.push_back(shared_.grounds.at(place));
    const GpuRoom room = tasks.front().room;
    const auto blocks =
        std::min<std::size_t>({fires_.size(), shared_.burning_bytes() / bytes_per_block(window_pages_, room),
                               static_cast<std::size_t>(resident_blocks(*gpu, GpuWork::fronts))});
    FrontMemory memory{static_cast<std::uint32_t>(shared_.cells_in(room)), window_pages_};
    lay_out(memory, shared_.burning_memory(blocks * memory.room * FrontMemory::bytes_per_cell, false),
            blocks);
    const auto listed = static_cast<std::uint32_t>(listed_cells(fires_.size(), room));
    sent_ = {{gpu, fires_},
             {gpu, seeds_},
             {gpu, periods_},
             {gpu, weathers_.weathers()},
             {gpu, weathers_.parcel()},
             {gpu, grounds},
             {gpu, tiles_},
             {gpu, blocks * window_pages_},
             {gpu, 1},
             {gpu, fires_.size()},
             {gpu, listed},
             {gpu, listed / listed_part + 1},
             {gpu, days_}};
    memory.entries = sent_.entries.data();
    const SpreadProblem& problem = shared_.problems.front();
    const FrontJob job{
        .fires = sent_.fires.data(),
        .fire_count = end_of(fires_),
        .seeds = sent_.seeds.data(),
        .periods = sent_.periods.data(),
        .weathers = sent_.weathers.data(),
        .parcel = sent_.parcel.data(),
        .grounds = sent_.grounds.data(),
        .tiles = sent_.tiles.data(),
        .tables = shared_.stencils().tables(),
        .stencil_reaches = shared_.stencils().reaches(),
        .grid = shared_.grid,
        .terms = problem.metric_terms(),
        .acceleration = problem.acceleration,
        .ember_delay_ticks = problem.spotting.delay_ticks,
        .with_flames = shared_.options.products.has_flames(),
        .plan = sum_plan_of(problem, shared_.options.products),
        .memory = memory,
        .listing = {lists_ ? sent_.cells.data() : nullptr, sent_.embers.data(), sent_.daily_cells.data(),
                    listed, static_cast<std::uint32_t>(listed / listed_part)},
        .progress = sent_.progress.data(),
        .results = sent_.results.data(),
        .stop = gpu->stop_flag()};
    const LaunchExtent extent{.count = static_cast<std::int64_t>(blocks)};
    std::visit([&]<class Model>(const Model& /*model*/) { gpu->launch(BurnFronts<Model>{job}, extent); },
               weathers_.model());
  }

  std::vector<GpuTask> collect() override {
    results_ = sent_.results.read();
    const FrontProgress progress = sent_.progress.read().front();
    cells_ = sent_.cells.read(0, std::min<std::size_t>(progress.listed_cells, sent_.cells.size()));
    embers_ = sent_.embers.read(0, std::min<std::size_t>(progress.listed_embers, sent_.embers.size() - 1));
    daily_cells_ = sent_.daily_cells.read();
    sent_ = {};
    std::vector<GpuTask> outgrown;
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      const GpuTask& task = tasks[index];
      const std::span results = std::span(results_).subspan(first_fires_[index], task.batch.size());
      // The sums of squares are by batch, so its fires must then be recorded together.
      if (const GpuEnd worst = std::ranges::max(results, {}, &FrontResult::end).end;
          worst != GpuEnd::burned && shared_.options.products.layers.squares >= 0) {
        for (FrontResult& result : results) result.end = worst;
      }
      for (const GpuEnd end : {GpuEnd::left_window, GpuEnd::out_of_room}) {
        GpuTask again{{}, task.problem, task.room};
        for (std::size_t fire = 0; fire < results.size(); ++fire) {
          if (results[fire].end == end) again.batch.push_back(task.batch[fire]);
        }
        if (!again.batch.empty()) outgrown.emplace_back(std::move(again)).grow_after(end);
      }
    }
    return outgrown;
  }

  void report() override {
    std::ranges::sort(embers_, {}, &CaughtEmber::fire);
    std::atomic<std::size_t> next = 0;
    on_threads(lists_ ? shared_.options.threads : 1, [&](int thread) {
      FireWindow window(shared_.grid, shared_.options.products.has_flames());
      for (std::size_t index = next++; index < tasks.size(); index = next++)
        report_task(index, window, shared_.tallies[thread]);
    });
  }

 private:
  struct Sent {
    Buffer<GpuFire> fires;
    Buffer<QueuedCell> seeds;
    Buffer<GpuPeriod> periods;
    Buffer<GpuWeather> weathers;
    Buffer<std::byte> parcel;
    Buffer<GroundTile> grounds;
    Buffer<std::uint32_t> tiles;
    Buffer<PageEntry> entries;
    Buffer<FrontProgress> progress;
    Buffer<FrontResult> results;
    Buffer<BurnedCell> cells;
    Buffer<CaughtEmber> embers;
    Buffer<std::uint32_t> daily_cells;
  };
  /// A Timeline is a range of `periods_`.
  struct Timeline {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    double burning_s = 0;
  };

  static std::uint32_t end_of(const auto& list) { return static_cast<std::uint32_t>(list.size()); }
  [[nodiscard]] std::size_t bytes_per_block(std::int64_t window_pages, GpuRoom room) const {
    return shared_.cells_in(room) * FrontMemory::bytes_per_cell + window_pages * sizeof(PageEntry);
  }
  [[nodiscard]] std::size_t listed_cells(std::size_t fires, GpuRoom room) const {
    return lists_ && fires > 0 ? shared_.cells_in(room) + fires * shared_.cells_in(room) / listed_part : 0;
  }
  [[nodiscard]] std::size_t listing_bytes(std::size_t fires, GpuRoom room) const {
    return listed_cells(fires, room) * (sizeof(BurnedCell) + sizeof(CaughtEmber) / listed_part);
  }
  /// The host reads the listing too, and the kernel counts in 32 bits the cells that do not fit it.
  [[nodiscard]] std::size_t max_listing_bytes() const {
    return std::min({shared_.launch_bytes() / 2, shared_.options.window_bytes / 2, std::size_t{1} << 32});
  }

  Timeline timeline_of(const Ignition& ignition, const SpreadProblem& problem) {
    if (const auto known = timelines_.find(problem.scenario); known != timelines_.end()) return known->second;
    if (problem.changes) problem.require_few_enough_ticks();
    Timeline timeline{end_of(periods_)};
    for (const Period& period : problem.periods_of(ignition)) {
      periods_.push_back({problem.ticks_within(period.begin_s), problem.ticks_within(period.end_s),
                          period.spot_probability ? Spotting::threshold_of(*period.spot_probability)
                                                  : problem.spotting.threshold,
                          weathers_.add(period.weather)});
      ++timeline.count;
      timeline.burning_s += period.end_s - period.begin_s;
    }
    if (!problem.varies()) timelines_[problem.scenario] = timeline;
    return timeline;
  }

  GpuFire describe(const Ignition& ignition, const GpuTask& task) {
    const SpreadProblem& problem = *task.problem;
    const Timeline timeline = timeline_of(ignition, problem);
    GpuFire fire{.first_seed = end_of(seeds_),
                 .first_period = timeline.first,
                 .periods = timeline.count,
                 .ember_key = problem.spots() ? problem.ember_key(ignition.number) : 0,
                 .weight = problem.weight};
    Box extent;
    for (std::size_t index = 0; index < ignition.cells.size(); ++index) {
      seeds_.push_back(
          {ignition.cells[index], problem.departure_tick(ignition, index), QueuedCell::Kind::ignition});
      extent = hull(extent, Box::of(ignition.cells[index]));
    }
    fire.end_seed = end_of(seeds_);
    const Box reach =
        intersection(extent.grown(shared_.reach_in(task.room, timeline.burning_s)), shared_.grid);
    fire.window = front_pages.cells_of(front_pages.tiles_over(reach.grown(front_margin)));
    fire.tiles = storage_tiling.tiles_over(intersection(fire.window, shared_.grid));
    if (const FireCourse* course = ignition.course.get()) {
      fire.max_cells = course->max_cells;
      fire.held_after = course->held_after;
      fire.large_cells = course->large_cells;
    }
    return fire;
  }

  void report_task(std::size_t index, FireWindow& window, Tally& tally) const {
    const GpuTask& task = tasks[index];
    FireRecorder recorder(shared_.options);
    std::size_t number = first_fires_[index];
    for (const Ignition& ignition : task.batch) {
      const FrontResult& result = results_[number++];
      if (result.end != GpuEnd::burned || result.is_fire == 0) continue;
      if (!lists_) {
        tally.fires.push_back(
            FireRecord::of(ignition, result.cells, result.reached_edge != 0, result.spot_fires));
        continue;
      }
      shared_.options.heartbeat(0);
      replay(number - 1, ignition, window,
             [&](const BurnedFire& fire) { recorder.add(fire, *task.problem, tally); });
      shared_.options.spill_if_full(tally);
    }
    shared_.options.spill_if_full(tally);
  }

  /// Shows a listed fire to `use`, as the CPU's front engine would have left it.
  void replay(std::size_t number, const Ignition& ignition, FireWindow& window,
              const std::function<void(const BurnedFire&)>& use) const {
    const FrontResult& result = results_[number];
    const std::span cells = std::span(cells_).subspan(result.first_cell, result.cells);
    window.centre_on(ignition.origin());
    for (const BurnedCell& burned : cells) {
      window.mark_burned(burned.cell);
      *window.inverted_arrival(burned.cell) = ~burned.tick;
      if (burned.flame_cm > 0) window.flames(burned.cell).add(burned.flame_cm);
    }
    const std::span days = std::span(daily_cells_).subspan(fires_[number].first_day, result.periods);
    std::vector<std::int64_t> daily_cells(days.begin(), days.end());
    daily_cells.back() = window.keep_first(fires_[number].max_cells);
    std::vector<PendingIgnition> embers;
    for (const CaughtEmber& caught : std::ranges::equal_range(embers_, number, {}, &CaughtEmber::fire))
      embers.push_back(caught.ember);
    use({ignition, window, embers, daily_cells, std::ranges::any_of(cells, [&](const BurnedCell& burned) {
           return burned.is_on_edge && window.has_burned(burned.cell);
         })});
    window.clear();
  }

  GpuWorkspace& shared_;
  bool lists_ = needs_listing(shared_.problems.front(), shared_.options);
  std::vector<GpuFire> fires_;
  std::vector<std::size_t> first_fires_;  ///< Where each task's fires begin.
  std::vector<QueuedCell> seeds_;
  std::vector<GpuPeriod> periods_;
  std::map<int, Timeline> timelines_;  ///< By scenario, unless each fire has its own.
  GpuWeathers weathers_{shared_.problems.front().sources};
  TilePlaces grounds_;
  std::vector<std::uint32_t> tiles_;
  std::int64_t window_pages_ = 0;  ///< The area of the largest window.
  std::uint32_t days_ = 0;
  Sent sent_;
  std::vector<FrontResult> results_;
  std::vector<BurnedCell> cells_;
  std::vector<CaughtEmber> embers_;
  std::vector<std::uint32_t> daily_cells_;
};

}  // namespace

std::unique_ptr<GpuLaunch> make_front_launch(GpuWorkspace& workspace) {
  return std::make_unique<FrontLaunch>(workspace);
}

}  // namespace burnscape

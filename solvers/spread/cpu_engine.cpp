#include "solvers/spread/cpu_engine.hpp"

#include <deque>

#include "base/threads.hpp"
#include "solvers/spread/batch_sweeper.hpp"
#include "solvers/spread/front_burner.hpp"

namespace burnscape {
namespace {

/// Neighbouring fires read the same landscape, and a cache larger than this saves no further time.
constexpr std::size_t most_land_bytes = 96'000'000;

/// CpuCaches are what all threads share, and the budget of what each keeps for itself.
struct CpuCaches {
  CpuCaches(const SpreadProblems& problems, const BurnOptions& options)
      : land(*problems.front().landscape, std::min(options.cache_bytes / 4, most_land_bytes)),
        narrow_links(problems, land, lanes_bytes(problems, options), options.products.has_flames()),
        wide_links(problems, land, lanes_bytes(problems, options), options.products.has_flames()),
        // Fires that have courses never burn in lanes, so the fronts get that share too.
        front_bytes(options.cache_bytes / 4 * (problems.front().has_courses ? 3 : 1) / options.threads) {}

  static std::size_t lanes_bytes(const SpreadProblems& problems, const BurnOptions& options) {
    return options.cache_bytes / (problems.has_both_lane_widths() ? 4 : 2);
  }

  LandTiles land;
  LinkStore<std::uint16_t> narrow_links;
  LinkStore<std::uint32_t> wide_links;
  std::size_t front_bytes;
};

/// A CpuWorker is one thread's engines.
class alignas(64) CpuWorker {
 public:
  CpuWorker(const SpreadProblems& problems, CpuCaches& caches, const BurnOptions& options,
            std::optional<EngineChoice> forced)
      : problems_(problems),
        options_(options),
        forced_(forced),
        narrow_(caches.narrow_links, options),
        wide_(caches.wide_links, options),
        front_(problems.front(), caches.land, options, caches.front_bytes) {}

  Tally tally;

  /// Burns a batch, and returns true. If it does not fit in `max_bytes`, what is left of it waits for
  /// `finish`.
  bool burn(FireBatch batch, std::size_t max_bytes) {
    batch_ = std::move(batch);
    problem_ = problems_.of(batch_);
    front_.begin_batch();
    choice_ = choose();
    return attempt(max_bytes);
  }

  /// Burns what `burn` has left, if anything. The front engine needs least memory, and so is the last resort.
  void finish(std::size_t max_bytes) {
    if (batch_.empty()) return;
    if (choice_ == EngineChoice::lanes && !attempt(max_bytes)) choice_ = EngineChoice::shared_front;
    if (!batch_.empty() && !attempt(max_bytes)) throw front_.over_budget(batch_, max_bytes);
    release();
  }

  void release() {
    narrow_.release();
    wide_.release();
    front_.release();
  }

 private:
  [[nodiscard]] double square_duration() const { return problem_.duration_s * problem_.duration_s; }

  [[nodiscard]] EngineChoice choose() const {
    const double cells_per_fire = std::max(1.0, cells_per_square_s_ * square_duration());
    // Where seasons' fires lie close enough for lanes, a tile meets each of their few weathers again and
    // again.
    if (problem_.repeats_weather && choose_engine(batch_, true, cells_per_fire) == EngineChoice::lanes)
      return EngineChoice::shared_front;
    if (problem_.varies()) return EngineChoice::lone_front;
    if (forced_)
      return *forced_ == EngineChoice::lanes && problem_.changes ? EngineChoice::shared_front : *forced_;
    return choose_engine(batch_, !problem_.changes, cells_per_fire);
  }

  bool attempt(std::size_t max_bytes) {
    const std::size_t known_fires = tally.fires.size();
    // Each engine keeps its window from batch to batch, and the idle ones may hold an eighth of the memory.
    const std::size_t own = choice_ != EngineChoice::lanes ? front_.bytes()
                            : problem_.fits_narrow_lanes() ? narrow_.bytes()
                                                           : wide_.bytes();
    std::size_t idle = front_.bytes() + narrow_.bytes() + wide_.bytes() - own;
    if (idle > max_bytes / 8) {
      release();
      idle = 0;
    }
    const std::size_t room = max_bytes - idle;
    const bool burned =
        choice_ != EngineChoice::lanes
            ? front_.burn(problem_, batch_, choice_ == EngineChoice::shared_front, room, tally)
        : problem_.fits_narrow_lanes() ? narrow_.burn(problem_, batch_, room, tally)
                                       : wide_.burn(problem_, batch_, room, tally);
    if (!burned) return false;
    batch_.clear();
    for (std::size_t index = std::min(known_fires, tally.fires.size()); index < tally.fires.size(); ++index)
      cells_per_square_s_ +=
          (static_cast<double>(tally.fires[index].cells) / square_duration() - cells_per_square_s_) /
          std::min(++fires_seen_, remembered_fires);
    options_.spill_if_full(tally);
    return true;
  }

  /// The size of the next fires is forecast from about so many of the last, as growing with the square of
  /// time.
  static constexpr double remembered_fires = 256;

  const SpreadProblems& problems_;
  const BurnOptions& options_;
  std::optional<EngineChoice> forced_;
  BatchSweeper<std::uint16_t> narrow_;
  BatchSweeper<std::uint32_t> wide_;
  FrontBurner front_;
  double fires_seen_ = 0;
  double cells_per_square_s_ = guess_cells_per_fire(units::hour) / (units::hour * units::hour);
  FireBatch batch_;
  SpreadProblem problem_;
  EngineChoice choice_ = EngineChoice::lanes;
};

class CpuEngine final : public SpreadEngine {
 public:
  CpuEngine(SpreadProblems problems, BurnOptions options, std::optional<EngineChoice> forced)
      : problems_(std::move(problems)), options_(std::move(options)), caches_(problems_, options_) {
    for (int thread = 0; thread < options_.threads; ++thread)
      workers_.emplace_back(problems_, caches_, options_, forced);
  }

  /// A batch that does not fit a thread's share of the memory stops them all, and then gets the whole of it.
  void burn(const NextBatch& next) override {
    for (std::atomic<bool> any_too_large = true; any_too_large.exchange(false);) {
      on_threads(options_.threads, [&](int thread) {
        for (std::optional<FireBatch> batch; !any_too_large && (batch = next());) {
          if (!workers_[thread].burn(std::move(*batch), options_.window_bytes / options_.threads))
            any_too_large = true;
        }
      });
      if (any_too_large) release_windows();
      for (CpuWorker& worker : workers_) worker.finish(options_.window_bytes);
    }
  }

  Tally take_tally() override {
    Tally sum;
    for (CpuWorker& worker : workers_) sum.add(std::exchange(worker.tally, {}));
    return sum;
  }

  void release_windows() override { std::ranges::for_each(workers_, &CpuWorker::release); }

 private:
  SpreadProblems problems_;
  BurnOptions options_;
  CpuCaches caches_;
  std::deque<CpuWorker> workers_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_cpu_engine(const SpreadProblems& problems, const BurnOptions& options,
                                              std::optional<EngineChoice> forced) {
  return std::make_unique<CpuEngine>(problems, options, forced);
}

}  // namespace burnscape

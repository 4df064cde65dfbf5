#include "solvers/automaton/automaton_engine.hpp"

#include "base/errors.hpp"
#include "base/threads.hpp"
#include "kernels/automaton/automaton_kernels.hpp"
#include "kernels/device/executor.hpp"
#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/metric_store.hpp"

namespace burnscape {
namespace {

constexpr int first_reach = 96;
/// This limit also keeps the items' indices within 32 bits.
constexpr std::size_t max_automaton_bytes = std::size_t{64} << 30;

int words_for(const FireBatch& batch) {
  return (static_cast<int>(batch.size()) + fires_per_word - 1) / fires_per_word;
}

/// Runs a kernel over its items. On a CPU, `on_cpu` is passed as the kernel's second argument.
template <class Kernel, class Second>
void run_items(const Executor& executor, const Kernel& kernel, Second&& on_cpu) {
  if (Gpu* gpu = executor.gpu()) {
    gpu->launch(kernel, {.count = kernel.map.count});
  } else {
    kernel.map.for_each(kernel.state, [&](unsigned item) { kernel(item, on_cpu); });
  }
}

/// An Automaton burns one batch's fires in time steps, within a window. automaton_kernels.hpp describes the
/// model.
class Automaton {
 public:
  /// `metrics` reach `automaton_reach` beyond the window, and must outlive this.
  Automaton(const Executor& executor, const SpreadProblem& problem, const Raster<TravelTimeMetric>& metrics,
            const FireBatch& batch, bool keep_arrivals)
      : executor_(executor), problem_(problem), host_metrics_(metrics), batch_(batch) {
    if (keep_arrivals) arrivals_ = executor.allocate<float>(items_ * fires_per_word);
    if (problem.automaton.mapping != AutomatonMapping::front) return;
    for (Buffer<unsigned>* list : {&listed_at_, &front_, &next_front_})
      *list = executor.allocate<unsigned>(items_);
  }

  /// Returns the memory that an Automaton needs.
  static std::size_t bytes_for(Box window, const FireBatch& batch, bool keep_arrivals) {
    const std::size_t per_item = sizeof(unsigned) * (6 + fires_per_word * (keep_arrivals ? 2 : 1));
    return window.grown(automaton_reach).area() *
           (sizeof(TravelTimeMetric) + 16 + words_for(batch) * per_item);
  }

  /// Steps to the end of the duration. Returns false if a fire reached a side of the window that is not the
  /// grid's.
  bool burn(const Heartbeat& heartbeat) {
    const AutomatonSettings& settings = problem_.automaton;
    const int reach = settings.neighbours == automaton_neighbours ? automaton_reach : 1;
    executor_.run(window_, 1, PrepareAutomaton{state(), problem_.seed, settings.jitter, reach});
    ignite();
    FrontSummary front = commit(extent_of(batch_), 0);

    const Box grid = problem_.landscape->grid().box();
    const double end = problem_.duration_s / problem_.tick_s();
    double now = 0;
    for (unsigned step = 1; !front.empty() && front.fastest() > 0 && now < end; ++step) {
      heartbeat(0);
      const Box reachable = intersection(front.bounds().grown(reach), grid);
      if (hull(window_, reachable) != window_) return false;
      // In one step the fastest head on the front moves a set share of a cell.
      const double next = std::min(end, now + settings.step / front.fastest());

      run_items(executor_,
                GrowEllipses{state(), map_over(front.bounds()), static_cast<float>(next - now), step},
                PlainAtomics{});
      now = next;
      front = commit(reachable, static_cast<float>(now));
    }
    return true;
  }

  void add_to(Tally& tally, const Products& products) const {
    const std::vector<unsigned> ignited = ignited_.read();
    const std::vector<float> ticks = arrivals_.read();
    Raster<std::uint32_t> fires_in(window_);
    for (int word = 0; word < words_; ++word) {
      BatchOutcome outcome(problem_, products, tally);
      for_each_cell(window_, [&](Cell cell) {
        const unsigned fires = ignited[word * window_.area() + window_.index_of(cell)];
        if (fires != 0 && is_on_edge(host_metrics_.view(), cell)) outcome.reached_edge |= fires;
        // The automaton has no flame lengths or whole ticks, so products that need them are refused.
        for_each_bit(fires, [&](int lane) { outcome.add_one(lane, cell, 0, 0, fires_in[cell]++); });
      });
      const int first = word * fires_per_word;
      const int count = std::min<int>(fires_per_word, static_cast<int>(batch_.size()) - first);
      for (int lane = 0; lane < count; ++lane) {
        const Ignition& fire = batch_[first + lane];
        if (std::ranges::none_of(fire.cells,
                                 [&](Cell cell) { return host_metrics_[cell].is(TravelTimeMetric::mapped); }))
          continue;
        outcome.is_fire |= 1U << lane;
        if (!ticks.empty())
          tally.arrivals.push_back({fire.number, arrival_minutes(first + lane, ignited, ticks)});
      }
      outcome.finish(std::span(batch_).subspan(first, count));
    }
  }

 private:
  [[nodiscard]] AutomatonState state() {
    return {window_,           {metrics_.data(), host_metrics_.box()},
            sources_.data(),   open_.data(),
            speeds_.data(),    ignited_.data(),
            burning_.data(),   caught_.data(),
            ages_.data(),      arrivals_.data(),
            listed_at_.data(), next_front_.data(),
            report_.data()};
  }

  void ignite() {
    std::vector<unsigned> caught(items_);
    std::vector<unsigned> ignited_items;
    for (int fire = 0; fire < std::ssize(batch_); ++fire) {
      for (const Cell cell : batch_[fire].cells) {
        if (!host_metrics_[cell].is(TravelTimeMetric::burnable)) continue;
        const unsigned item = state().item_of(cell, fire / fires_per_word);
        if (caught[item] == 0) ignited_items.push_back(item);
        caught[item] |= 1U << (fire % fires_per_word);
      }
    }
    caught_.write(caught);
    if (problem_.automaton.mapping != AutomatonMapping::front) return;
    next_front_.write(ignited_items);
    report_.write(std::vector<StepReport>{{{}, static_cast<unsigned>(ignited_items.size())}});
  }

  /// Makes a step's ignitions take effect, and returns the new front.
  FrontSummary commit(Box changed, float now_ticks) {
    if (problem_.automaton.mapping == AutomatonMapping::front) {
      std::swap(front_, next_front_);
      front_size_ = report_.read().front().listed;
    }
    FrontSummary summary;
    run_items(executor_, CommitStep{state(), map_over(changed), now_ticks}, summary);
    if (executor_.gpu() != nullptr) summary = report_.read().front().summary;
    report_.clear();
    return summary;
  }

  [[nodiscard]] ItemMap map_over(Box front) const {
    if (problem_.automaton.mapping == AutomatonMapping::front) return {{}, front_.data(), front_size_};
    const Box box = problem_.automaton.mapping == AutomatonMapping::box ? front : window_;
    return {box, nullptr, box.area() * words_};
  }

  [[nodiscard]] Raster<float> arrival_minutes(int fire, const std::vector<unsigned>& ignited,
                                              const std::vector<float>& ticks) const {
    const int bit = fire % fires_per_word;
    return tabulate_burned(window_, [&](Cell cell) {
      const std::int64_t item = fire / fires_per_word * window_.area() + window_.index_of(cell);
      return (ignited[item] >> bit & 1) != 0 ? problem_.minutes_of(ticks[item * fires_per_word + bit])
                                             : no_data_value;
    });
  }

  const Executor& executor_;
  const SpreadProblem& problem_;
  const Raster<TravelTimeMetric>& host_metrics_;
  const FireBatch& batch_;
  Box window_ = host_metrics_.box().grown(-automaton_reach);
  int words_ = words_for(batch_);
  std::size_t items_ = window_.area() * words_;
  Buffer<TravelTimeMetric> metrics_ = executor_.upload(host_metrics_.values());
  Buffer<Vec2f> sources_ = executor_.allocate<Vec2f>(window_.area());
  Buffer<unsigned> open_ = executor_.allocate<unsigned>(window_.area());
  Buffer<float> speeds_ = executor_.allocate<float>(window_.area());
  Buffer<unsigned> ignited_ = executor_.allocate<unsigned>(items_);
  Buffer<unsigned> burning_ = executor_.allocate<unsigned>(items_);
  Buffer<unsigned> caught_ = executor_.allocate<unsigned>(items_);
  Buffer<unsigned> ages_ = executor_.allocate<unsigned>(items_ * fires_per_word);
  Buffer<float> arrivals_;
  Buffer<unsigned> listed_at_;
  Buffer<unsigned> front_;
  Buffer<unsigned> next_front_;
  unsigned front_size_ = 0;
  Buffer<StepReport> report_ = executor_.allocate<StepReport>(1);
};

class AutomatonEngine final : public SpreadEngine {
 public:
  AutomatonEngine(Gpu* gpu, std::size_t gpu_bytes, const SpreadProblems& problems, const BurnOptions& options)
      : gpu_(gpu),
        gpu_bytes_(gpu_bytes),
        problems_(problems),
        options_(options),
        metrics_(problems, options.cache_bytes),
        tallies_(gpu != nullptr ? 1 : options.threads) {}

  void burn(const NextBatch& next) override {
    on_threads(static_cast<int>(tallies_.size()), [&](int thread) {
      while (const std::optional<FireBatch> batch = next()) burn_batch(*batch, tallies_[thread]);
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (Tally& tally : tallies_) sum.add(std::exchange(tally, {}));
    return sum;
  }

 private:
  /// Burns a batch. If it outgrows its window, it burns again in one with twice the reach.
  void burn_batch(const FireBatch& batch, Tally& tally) {
    const SpreadProblem& problem = problems_.of(batch);
    const Box grid = problem.landscape->grid().box();
    for (int reach = first_reach;; reach *= 2) {
      const Box window = problem.automaton.mapping == AutomatonMapping::grid
                             ? grid
                             : intersection(extent_of(batch).grown(reach), grid);
      const std::size_t bytes = Automaton::bytes_for(window, batch, options_.keep_arrivals);
      if (bytes > max_automaton_bytes) {
        throw RunError(concat("the automaton would need ", bytes >> 30,
                              " GB for one cluster; use a smaller fire.automaton.cluster, ",
                              "the front mapping, or fire.method: travel-time"));
      }
      const Executor executor(1, bytes <= gpu_bytes_ ? gpu_ : nullptr);
      // When the state is on a GPU, the host holds only the metrics and what it reads back.
      const bool on_device = executor.gpu() != nullptr && !options_.keep_arrivals;
      const std::size_t host_bytes = tallies_.size() * (on_device ? bytes / 4 : bytes + bytes / 4);
      if (host_bytes > options_.window_bytes) throw OverBudget("a cluster of the automaton", host_bytes);
      const Raster<TravelTimeMetric> metrics =
          metrics_.read(window.grown(automaton_reach), problem.links_from);
      Automaton automaton(executor, problem, metrics, batch, options_.keep_arrivals);
      if (!automaton.burn(options_.heartbeat)) continue;
      automaton.add_to(tally, options_.products);
      tally.batches_left_to_cpu += executor.gpu() != gpu_ ? 1 : 0;
      options_.spill_if_full(tally);
      return;
    }
  }

  Gpu* gpu_;
  std::size_t gpu_bytes_;
  SpreadProblems problems_;
  BurnOptions options_;
  MetricStore metrics_;
  std::vector<Tally> tallies_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_automaton_engine(Gpu* gpu, std::size_t gpu_bytes,
                                                    const SpreadProblems& problems,
                                                    const BurnOptions& options) {
  return std::make_unique<AutomatonEngine>(gpu, gpu_bytes, problems, options);
}

}  // namespace burnscape

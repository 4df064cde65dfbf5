#include "solvers/automaton/automaton.hpp"

namespace burnscape {
namespace {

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

}  // namespace

Automaton::Automaton(const Executor& executor, const SpreadProblem& problem,
                     const Raster<TravelTimeMetric>& metrics, const FireBatch& batch, bool keep_arrivals)
    : executor_(executor),
      problem_(problem),
      host_metrics_(metrics),
      batch_(batch),
      window_(metrics.box().grown(-automaton_reach)),
      words_(words_for(batch)),
      items_(window_.area() * words_),
      metrics_(executor.upload(metrics.values())),
      sources_(executor.allocate<Vec2f>(window_.area())),
      open_(executor.allocate<unsigned>(window_.area())),
      speeds_(executor.allocate<float>(window_.area())),
      ignited_(executor.allocate<unsigned>(items_)),
      burning_(executor.allocate<unsigned>(items_)),
      caught_(executor.allocate<unsigned>(items_)),
      ages_(executor.allocate<unsigned>(items_ * fires_per_word)),
      report_(executor.allocate<StepReport>(1)) {
  if (keep_arrivals) arrivals_ = executor.allocate<float>(items_ * fires_per_word);
  if (problem.automaton.mapping != AutomatonMapping::front) return;
  for (Buffer<unsigned>* list : {&listed_at_, &front_, &next_front_})
    *list = executor.allocate<unsigned>(items_);
}

std::size_t Automaton::bytes_for(Box window, const FireBatch& batch, bool keep_arrivals) {
  const std::size_t per_item = sizeof(unsigned) * (6 + fires_per_word * (keep_arrivals ? 2 : 1));
  return window.grown(automaton_reach).area() * (sizeof(TravelTimeMetric) + 16 + words_for(batch) * per_item);
}

AutomatonState Automaton::state() {
  return {window_,           {metrics_.data(), host_metrics_.box()},
          sources_.data(),   open_.data(),
          speeds_.data(),    ignited_.data(),
          burning_.data(),   caught_.data(),
          ages_.data(),      arrivals_.data(),
          listed_at_.data(), next_front_.data(),
          report_.data()};
}

ItemMap Automaton::map_over(Box front) const {
  if (problem_.automaton.mapping == AutomatonMapping::front) return {{}, front_.data(), front_size_};
  const Box box = problem_.automaton.mapping == AutomatonMapping::box ? front : window_;
  return {box, nullptr, box.area() * words_};
}

void Automaton::ignite() {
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

FrontSummary Automaton::commit(Box changed, float now_ticks) {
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

bool Automaton::burn(const Heartbeat& heartbeat) {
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

void Automaton::add_to(Tally& tally, const Products& products) const {
  const std::vector<unsigned> ignited = ignited_.read();
  const std::vector<float> ticks = arrivals_.read();
  Raster<std::uint32_t> fires_in(window_);
  for (int word = 0; word < words_; ++word) {
    BatchOutcome outcome(problem_, products, tally);
    for_each_cell(window_, [&](Cell cell) {
      const unsigned fires = ignited[word * window_.area() + window_.index_of(cell)];
      if (fires != 0 && is_on_edge(host_metrics_.view(), cell)) outcome.reached_edge |= fires;
      // The automaton has no flame lengths and no whole ticks, so products that need them are refused under
      // it.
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

Raster<float> Automaton::arrival_minutes(int fire, const std::vector<unsigned>& ignited,
                                         const std::vector<float>& ticks) const {
  const int bit = fire % fires_per_word;
  return tabulate_burned(window_, [&](Cell cell) {
    const std::int64_t item = fire / fires_per_word * window_.area() + window_.index_of(cell);
    return (ignited[item] >> bit & 1) != 0 ? problem_.minutes_of(ticks[item * fires_per_word + bit])
                                           : no_data_value;
  });
}

}  // namespace burnscape

#include "run/drawn_fires.hpp"

#include "plan/decomposition.hpp"
#include "plan/load_balancer.hpp"

namespace burnscape {
namespace {

constexpr std::int64_t min_fires_in_pass = 100;
/// A rank takes at most this many fires from the others for one round.
constexpr std::int64_t max_fetched_fires = 500'000;

/// Returns the rank that keeps each block, so that ranks have runs of blocks with about as many fires.
Raster<int> keepers_of(const Raster<std::int64_t>& counts, std::int64_t total, int ranks) {
  Raster<int> keepers(counts.box());
  std::int64_t before = 0;
  for_each_cell(counts.box(), [&](Cell block) {
    keepers[block] = std::min(static_cast<int>((before + counts[block] / 2) * ranks / total), ranks - 1);
    before += counts[block];
  });
  return keepers;
}

}  // namespace

DrawnFires::DrawnFires(Communicator& comm, const FireSlices& fires, Box grid, const SeasonCalendar& calendar,
                       const ScenarioTable& scenarios, int batch_size,
                       const std::function<void(std::size_t)>& reserve)
    : place_in_order_(scenarios.size()), batch_size_(batch_size) {
  const bool by_season = calendar.seasons() > 0;
  const std::int64_t whole = by_season ? calendar.seasons() : fires.count;
  // Passes end on whole seasons, because stopping at a count of fires would bias a map that is cut short.
  for (const std::int64_t end : growing_passes(whole, by_season ? 1 : min_fires_in_pass))
    ends_.push_back({by_season ? calendar.fires_in_first(end) : end,
                     static_cast<double>(end) / static_cast<double>(whole)});
  for (int place = 0; const int scenario : scenarios.burning_order()) place_in_order_[scenario] = place++;

  Raster<std::int64_t> counts(scenario_blocks.tiles_over(grid));
  fires.for_each(comm, [&](const DrawnFire& fire) { ++counts[scenario_blocks.tile_of(fire.cell)]; });
  const Raster<int> keepers = keepers_of(counts, fires.count, comm.size());
  std::vector<std::int64_t> kept(comm.size());
  for_each_cell(counts.box(), [&](Cell block) { kept[keepers[block]] += counts[block]; });
  const std::int64_t most = std::ranges::max(kept);
  // A fire that is sent has a copy in its message, and one that is received has two.
  const std::int64_t sent = std::min(most, max_fetched_fires * (comm.size() - 1));
  const std::int64_t received = comm.size() > 1 ? std::min(fires.count, max_fetched_fires) : 0;
  reserve(bytes_per_fire * most + sizeof(SentFire) * (sent + 2 * received));
  fires_.reserve(kept[comm.rank()]);
  fires.for_each(comm, [&](const DrawnFire& fire) {
    if (keepers[scenario_blocks.tile_of(fire.cell)] == comm.rank()) fires_.push_back(fire);
  });
}

std::int64_t DrawnFires::open_stage(Communicator& comm, Range passes) {
  const Range numbers{ends_[passes.begin].fires, ends_[passes.end].fires};
  const auto later =
      std::ranges::partition(fires_, [&](const DrawnFire& fire) { return numbers.contains(fire.number); });
  const std::span stage(fires_.begin(), later.begin());
  const auto group_of = [&](const DrawnFire& fire) {
    const Cell block = scenario_blocks.tile_of(fire.cell);
    return std::tuple(block.row, block.column, place_in_order_[fire.scenario]);
  };
  std::ranges::sort(stage, {}, group_of);
  batch_starts_ = {0};
  for (auto first = stage.begin(); first != stage.end();) {
    const auto end = std::ranges::upper_bound(first, stage.end(), group_of(*first), {}, group_of);
    split_into_batches(std::span(first, end), batch_size_, [&](std::span<DrawnFire> part) {
      batch_starts_.push_back(batch_starts_.back() + static_cast<std::int32_t>(part.size()));
    });
    first = end;
  }
  first_tasks_ = {0};
  for (const std::int64_t tasks : all_gather_one(comm, std::int64_t{std::ssize(batch_starts_) - 1}))
    first_tasks_.push_back(first_tasks_.back() + tasks);
  own_tasks_ = {first_tasks_[comm.rank()], first_tasks_[comm.rank() + 1]};
  return first_tasks_.back();
}

std::deque<Range> DrawnFires::fetch(Communicator& comm, std::deque<Range> queue, std::int64_t max_sent) {
  std::deque<Range> ready;
  std::vector<std::vector<Range>> wanted(comm.size());
  for (std::int64_t room = std::min(max_sent, 1 + max_fetched_fires / batch_size_);
       !queue.empty() && room > 0;) {
    const std::int64_t first = queue.front().begin;
    const auto keeper = std::ranges::upper_bound(first_tasks_, first) - first_tasks_.begin() - 1;
    const bool is_own = keeper == comm.rank();
    const Range run =
        take_front(queue, std::min(first_tasks_[keeper + 1] - first, is_own ? INT64_MAX : room));
    ready.push_back(run);
    if (is_own) continue;
    wanted[keeper].push_back(run);
    room -= run.size();
  }
  std::vector<Bytes> messages(comm.size());
  std::ranges::transform(wanted, messages.begin(), to_bytes<std::vector<Range>>);
  messages = comm.all_to_all_bytes(std::move(messages));
  for (Bytes& message : messages) {
    std::vector<SentFire> reply;
    for (const Range run : from_bytes<Range>(message)) {
      for (std::int64_t task = run.begin; task < run.end; ++task) {
        for (const DrawnFire& fire : own_batch(task))
          reply.push_back({static_cast<std::int32_t>(task), fire});
      }
    }
    message = to_bytes(reply);
  }
  fetched_.clear();
  for (const Bytes& message : comm.all_to_all_bytes(std::move(messages)))
    std::ranges::copy(from_bytes<SentFire>(message), std::back_inserter(fetched_));
  std::ranges::sort(fetched_, {}, &SentFire::task);
  return ready;
}

std::span<const DrawnFire> DrawnFires::own_batch(std::int64_t task) const {
  const std::int64_t index = task - own_tasks_.begin;
  return {fires_.begin() + batch_starts_[index], fires_.begin() + batch_starts_[index + 1]};
}

FireBatch DrawnFires::batch_at(std::int64_t task) const {
  FireBatch batch;
  if (own_tasks_.contains(task)) {
    std::ranges::transform(own_batch(task), std::back_inserter(batch), &DrawnFire::ignition);
  } else {
    for (const SentFire& sent : std::ranges::equal_range(fetched_, task, {}, &SentFire::task))
      batch.push_back(sent.fire.ignition());
  }
  return batch;
}

std::optional<Ignition> DrawnFires::find_fire(Communicator& comm, std::int64_t id) {
  const auto own = std::ranges::find(fires_, id, &DrawnFire::number);
  const std::vector<DrawnFire> found = all_gather(comm, std::span(own, own != fires_.end() ? 1 : 0));
  return found.empty() ? std::nullopt : std::optional(found.front().ignition());
}

}  // namespace burnscape

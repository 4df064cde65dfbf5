#include "kernels/device/simd_target.hpp"
#include "solvers/spread/period_links.hpp"

namespace burnscape {
namespace {

constexpr int min_bucket_bits = 6;
constexpr std::uint32_t max_buckets = 1024;
constexpr std::size_t cells_between_heartbeats = 20000;

/// A CpuPeriodStepper burns one fire at a time from a bucket queue, so in nearly the order of arrival. All
/// fires share its link times.
class CpuPeriodStepper final : public PeriodStepper, public PeriodLinks {
 public:
  CpuPeriodStepper(LandTiles& land, bool with_flame_params, Heartbeat heartbeat)
      : PeriodLinks(land, with_flame_params), heartbeat_(std::move(heartbeat)) {}

  void begin(const SpreadProblem& problem, const PeriodTerms& terms) override {
    if (terms.window.width() != terms_.window.width()) {
      offsets_ = link_offsets(terms.window);
      stencil_offsets_.clear();
      for (const Stencil& stencil : stencil_table().stencils)
        std::ranges::transform(stencil.shapes, stencil_offsets_.emplace_back().begin(),
                               [&](std::uint16_t shape) { return offsets_[shape]; });
    }
    terms_ = terms;
    terms_.tables = stencil_table().view();
    terms_.offsets = offsets_.data();
    PeriodLinks::begin(problem, terms_);
    arrivals_.resize(std::max<std::size_t>(arrivals_.size(), terms.window.area()), never);
    if (terms.with_flames) flames_.resize(arrivals_.size());
    for (bucket_bits_ = min_bucket_bits; (terms.end - terms.begin) >> bucket_bits_ >= max_buckets;)
      ++bucket_bits_;
    buckets_.resize(((terms.end - terms.begin) >> bucket_bits_) + 1);
  }

  std::size_t advance(std::span<GrowingFire> fires) override {
    for (std::size_t done = 0; done < fires.size(); ++done) {
      run_vectorised([&] { take_through(fires[done]); });
      if (std::exchange(outgrown_, false)) return done;
    }
    return fires.size();
  }

  [[nodiscard]] std::size_t bytes_for(std::int64_t cells) const override {
    return PeriodLinks::bytes_for(cells) +
           cells * (sizeof(std::uint32_t) + (terms_.with_flames ? sizeof(FlameKeys) : 0));
  }

  // The following functions are those that PeriodSpread asks of its `Field`.
  [[nodiscard]] std::uint32_t arrival(std::uint32_t place) const { return arrivals_[place]; }
  void lower(std::uint32_t place, std::uint32_t tick) {
    if (tick >= arrivals_[place]) return;
    arrivals_[place] = tick;
    if (tick <= terms_.end)
      buckets_[(std::max(tick, terms_.begin) - terms_.begin) >> bucket_bits_].push_back({place, tick});
  }
  LinkMasks classify_links(std::uint32_t place, std::uint32_t departure, std::uint32_t (&ticks)[max_links]) {
    static constexpr auto bits = [] {
      std::array<std::uint32_t, max_links> all{};
      for (int link = 0; link < max_links; ++link) all[link] = 1U << link;
      return all;
    }();
    std::copy_n(links(place), max_links, ticks);
    const std::array<int, max_links>& offsets = stencil_offsets_[stencil(place)];
    const std::uint32_t* around = &arrivals_[place];
    std::array<std::uint32_t, max_links> known;
    for (int link = 0; link < max_links; ++link) known[link] = around[offsets[link]];
    const PeriodTerms terms{.end = terms_.end, .with_flames = terms_.with_flames, .window = terms_.window};
    LinkMasks masks;
    for (int link = 0; link < max_links; ++link)
      masks.add(bits[link], offsets[link], ticks[link], known[link], departure, terms);
    return masks;
  }
  [[nodiscard]] FlameKeys flames(std::uint32_t place) const { return flames_[place]; }
  void raise_flames(std::uint32_t place, FlameKeys keys) {
    flames_[place] = {std::max(flames_[place].longest, keys.longest),
                      std::max(flames_[place].shortest, keys.shortest)};
  }
  void keep(const LateCrossing& late) { late_.push_back(late); }
  void keep(const PendingIgnition& pending) { embers_.push_back(pending); }
  [[nodiscard]] std::uint32_t ember_key() const { return ember_key_; }
  void outgrow() { outgrown_ = true; }

 private:
  void take_through(GrowingFire& fire) {
    const PeriodSpread<CpuPeriodStepper> spread{terms_, *this};
    ember_key_ = fire.ember_key;
    crossings_.clear();
    embers_.clear();
    late_.clear();
    for (const BurnedCell& cell : fire.burned) arrivals_[cell.place] = cell.tick;
    stencils_.resize(fire.burned.size());
    for (const Crossing crossing : fire.crossings) spread.resume_crossing(crossing);
    for (std::size_t index = 0; index < stencils_.size(); ++index)
      stencils_[index] = spread.start_links(fire.burned[index]);
    for (const PendingIgnition& pending : fire.due()) spread.ignite(pending);

    fresh_.clear();
    std::size_t next_heartbeat = cells_between_heartbeats;
    for (std::vector<QueuedCell>& bucket : buckets_) {
      // NOLINTNEXTLINE(modernize-loop-convert): the bucket may grow meanwhile.
      for (std::size_t next = 0; next < bucket.size(); ++next)
        spread.expand(bucket[next].place, bucket[next].tick);
      for (const QueuedCell one : bucket) {
        if (arrivals_[one.place] == one.tick) fresh_.push_back(spread.settle(one.place));
      }
      bucket.clear();
      if (fresh_.size() < next_heartbeat) continue;
      next_heartbeat = fresh_.size() + cells_between_heartbeats;
      heartbeat_(std::ssize(fire.burned) + std::ssize(fresh_));
    }
    for (const LateCrossing& late : late_) {
      if (spread.is_needed(late)) crossings_.push_back(spread.at_end(late));
    }
    for (const Crossing crossing : crossings_)
      arrivals_[crossing.from + terms_.offsets[crossing.shape]] = never;
    for (const BurnedCell& cell : fire.burned) arrivals_[cell.place] = never;
    for (const BurnedCell& cell : fresh_) {
      arrivals_[cell.place] = never;
      if (terms_.with_flames) flames_[cell.place] = {};
    }
    if (!outgrown_) commit(fire);
  }

  [[gnu::noinline]] void commit(GrowingFire& fire) const {
    for (std::size_t index = 0; index < stencils_.size(); ++index)
      fire.burned[index].stencil = stencils_[index];
    fire.burned.reserve(fire.burned.size() + fresh_.size());
    fire.burned.insert(fire.burned.end(), fresh_.begin(), fresh_.end());
    fire.crossings = crossings_;
    fire.pending_ignitions.insert(fire.pending_ignitions.end(), embers_.begin(), embers_.end());
  }

  Heartbeat heartbeat_;
  PeriodTerms terms_;
  std::vector<int> offsets_;
  std::vector<std::array<int, max_links>> stencil_offsets_;
  int bucket_bits_ = 0;
  // These three arrays are reset after each fire.
  std::vector<std::uint32_t> arrivals_;
  std::vector<FlameKeys> flames_;
  std::vector<std::vector<QueuedCell>> buckets_;
  // The remaining members belong to the current fire.
  std::uint32_t ember_key_ = 0;
  bool outgrown_ = false;
  std::vector<LateCrossing> late_;
  std::vector<std::uint16_t> stencils_;
  std::vector<BurnedCell> fresh_;
  std::vector<Crossing> crossings_;
  std::vector<PendingIgnition> embers_;
};

}  // namespace

std::unique_ptr<PeriodStepper> make_cpu_period_stepper(LandTiles& land, bool with_flame_params,
                                                       Heartbeat heartbeat) {
  return std::make_unique<CpuPeriodStepper>(land, with_flame_params, std::move(heartbeat));
}

}  // namespace burnscape

#include <numeric>

#include "kernels/vectorised.hpp"
#include "solvers/fire/period_ground.hpp"

namespace burnscape {
namespace {

constexpr int fewest_bucket_bits = 6;
constexpr std::uint32_t most_buckets = 1024;
/// Nearly all of a smaller fire lies within a link of its front.
constexpr std::size_t fewest_cells_to_sift = 6000;

/// One fire at a time, in nearly the order of its times, over ground that all the fires share.
class CpuPeriodEngine final : public PeriodEngine, public PeriodGround {
 public:
  CpuPeriodEngine(LandTiles& land, bool with_blazes) : PeriodGround(land, with_blazes) {}

  void begin(const FireModel& model, const PeriodTerms& terms) override {
    offsets_ = link_offsets(terms.window);
    terms_ = terms;
    terms_.tables = stencil_table().view();
    terms_.offsets = offsets_.data();
    PeriodGround::begin(model, terms_);
    arrivals_.resize(std::max<std::size_t>(arrivals_.size(), terms.window.area()), never);
    if (terms.with_flames) flames_.resize(arrivals_.size());
    for (bucket_bits_ = fewest_bucket_bits; (terms.end - terms.begin) >> bucket_bits_ >= most_buckets;)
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
    return PeriodGround::bytes_for(cells) +
           cells * (sizeof(std::uint32_t) + (terms_.with_flames ? sizeof(FlameKeys) : 0));
  }

  // What PeriodSpread asks of a field.
  [[nodiscard]] std::uint32_t arrival(std::uint32_t place) const { return arrivals_[place]; }
  void lower(std::uint32_t place, std::uint32_t tick) {
    if (tick >= arrivals_[place]) return;
    arrivals_[place] = tick;
    buckets_[(std::max(tick, terms_.begin) - terms_.begin) >> bucket_bits_].push_back({place, tick});
  }
  LinkMasks survey_links(std::uint32_t place, std::uint32_t departure, std::uint32_t (&ticks)[most_links]) {
    static constexpr auto bits = [] {
      std::array<std::uint32_t, most_links> all{};
      for (int link = 0; link < most_links; ++link) all[link] = 1U << link;
      return all;
    }();
    std::copy_n(links(place), most_links, ticks);
    const Stencil& own = terms_.tables.stencils[stencil(place)];
    const std::uint32_t* around = &arrivals_[place];
    std::array<std::uint32_t, most_links> known;
    for (int link = 0; link < most_links; ++link) known[link] = around[terms_.offsets[own.shapes[link]]];
    LinkMasks masks;
    for (int link = 0; link < most_links; ++link)
      masks.add(bits[link], ticks[link], known[link], departure, terms_);
    return masks;
  }
  [[nodiscard]] FlameKeys flames(std::uint32_t place) const { return flames_[place]; }
  void raise_flames(std::uint32_t place, FlameKeys keys) {
    flames_[place] = {std::max(flames_[place].longest, keys.longest),
                      std::max(flames_[place].shortest, keys.shortest)};
  }
  void keep(Crossing crossing) { crossings_.push_back(crossing); }
  void keep(const Spark& spark) { embers_.push_back(spark); }
  [[nodiscard]] std::uint32_t ember_key() const { return ember_key_; }
  void outgrow() { outgrown_ = true; }

 private:
  struct Queued {
    std::uint32_t place;
    std::uint32_t tick;
  };

  /// Any link from a burned cell to an unburned one passes the front, where some crossing starts. So cells
  /// that are farther than a link from all of those have nothing to send fire to.
  [[gnu::noinline]] void list_live_cells(const GrowingFire& fire) {
    constexpr Tiling blocks{8};
    const auto width = static_cast<std::uint32_t>(terms_.window.width());
    const auto block_of = [&](std::uint32_t place) {
      return Cell{static_cast<int>(place % width / blocks.side),
                  static_cast<int>(place / width / blocks.side)};
    };
    enum : std::uint8_t { far, near, front };
    Raster<std::uint8_t> marks(blocks.tiles_over({0, 0, terms_.window.width(), terms_.window.height()})
                                   .grown(longest_link / blocks.side));
    for (const Crossing crossing : fire.crossings) {
      const Cell block = block_of(crossing.from);
      if (std::exchange(marks[block], front) == front) continue;
      for_each_cell(Box::of(block).grown(longest_link / blocks.side),
                    [&](Cell other) { marks[other] = std::max<std::uint8_t>(marks[other], near); });
    }
    for (std::size_t index = 0; index < fire.burned.size(); ++index) {
      if (marks[block_of(fire.burned[index].place)] != far)
        live_.push_back(static_cast<std::uint32_t>(index));
    }
  }

  void take_through(GrowingFire& fire) {
    const PeriodSpread<CpuPeriodEngine> spread{terms_, *this};
    ember_key_ = fire.ember_key;
    crossings_.clear();
    embers_.clear();
    live_.clear();
    for (const BurnedCell& cell : fire.burned) arrivals_[cell.place] = cell.tick;
    if (fire.burned.size() >= fewest_cells_to_sift) {
      list_live_cells(fire);
    } else {
      live_.resize(fire.burned.size());
      std::iota(live_.begin(), live_.end(), 0);
    }
    stencils_.resize(live_.size());
    for (const Crossing crossing : fire.crossings) spread.go_on(crossing);
    for (std::size_t index = 0; index < live_.size(); ++index)
      stencils_[index] = spread.set_out(fire.burned[live_[index]]);
    for (const Spark& spark : fire.due()) spread.light(spark);

    fresh_.clear();
    for (std::vector<Queued>& bucket : buckets_) {
      // The bucket may grow meanwhile.
      for (std::size_t next = 0; next < bucket.size(); ++next)
        spread.expand(bucket[next].place, bucket[next].tick);
      for (const Queued one : bucket) {
        if (arrivals_[one.place] == one.tick) fresh_.push_back(spread.settle(one.place));
      }
      bucket.clear();
    }
    std::size_t needed = 0;
    for (const Crossing crossing : crossings_) {
      crossings_[needed] = crossing;
      needed += spread.is_needed(crossing) ? 1 : 0;
    }
    for (const BurnedCell& cell : fire.burned) arrivals_[cell.place] = never;
    for (const BurnedCell& cell : fresh_) {
      arrivals_[cell.place] = never;
      if (terms_.with_flames) flames_[cell.place] = {};
    }
    if (!outgrown_) commit(fire, needed);
  }

  [[gnu::noinline]] void commit(GrowingFire& fire, std::size_t crossings) const {
    for (std::size_t index = 0; index < live_.size(); ++index)
      fire.burned[live_[index]].stencil = stencils_[index];
    fire.burned.reserve(fire.burned.size() + fresh_.size());
    fire.burned.insert(fire.burned.end(), fresh_.begin(), fresh_.end());
    fire.crossings.assign(crossings_.data(), crossings_.data() + crossings);
    fire.sparks.insert(fire.sparks.end(), embers_.begin(), embers_.end());
  }

  PeriodTerms terms_;
  std::vector<int> offsets_;
  int bucket_bits_ = 0;
  // These three are clean between fires.
  std::vector<std::uint32_t> arrivals_;
  std::vector<FlameKeys> flames_;
  std::vector<std::vector<Queued>> buckets_;
  // Of the fire in hand.
  std::uint32_t ember_key_ = 0;
  bool outgrown_ = false;
  std::vector<std::uint32_t> live_;  ///< Among its burned cells.
  std::vector<std::uint16_t> stencils_;
  std::vector<BurnedCell> fresh_;
  std::vector<Crossing> crossings_;
  std::vector<Spark> embers_;
};

}  // namespace

std::unique_ptr<PeriodEngine> make_cpu_period_engine(LandTiles& land, bool with_blazes) {
  return std::make_unique<CpuPeriodEngine>(land, with_blazes);
}

}  // namespace burnscape

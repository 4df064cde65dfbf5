#include "run/paired_engine.hpp"

#include <mutex>

#include "base/stopwatch.hpp"
#include "base/threads.hpp"
#include "model/fire_course.hpp"
#include "run/affected_fires.hpp"

namespace burnscape {
namespace {

/// A chunk of batches takes about this long in all the cases together, so a round can end on time.
constexpr double chunk_s = 1;
/// An alternative that burns only some fires needs this share of the caches of one that burns all.
constexpr double partial_cache_share = 0.2;

using FireFootprint = std::span<const FootprintRecord>;

class PairedEngine final : public SpreadEngine {
 public:
  PairedEngine(SpreadProblems base, std::vector<Alternative> alternatives, PairLayers layers,
               BurnOptions options)
      : base_(std::move(base)),
        alternatives_(std::move(alternatives)),
        layers_(layers),
        options_(std::move(options)) {
    const auto share_of = [](const Alternative& other) { return other.changed ? partial_cache_share : 1; };
    for (const Alternative& other : alternatives_) shares_ += share_of(other);
    const auto add_engine = [&](const SpreadProblems& problems, const Products& products, double share) {
      BurnOptions own = options_;
      const bool is_base = engines_.empty();
      own.products = products;
      own.products.season_scars = false;
      own.products.min_footprint_cells = 0;
      own.products.ember_landings = is_base;
      own.cache_bytes = static_cast<std::size_t>(static_cast<double>(options_.cache_bytes) * share / shares_);
      own.tally_bytes /= 3;
      own.spill = [this, is_base](const Tally& tally) { take_spilled(tally, is_base); };
      engines_.push_back(make_engine(problems, std::move(own)));
    };
    add_engine(base_, options_.products, 1);
    for (const Alternative& other : alternatives_) {
      add_engine(other.problems, other.products, share_of(other));
      affected_.push_back(other.changed ? std::make_unique<AffectedFires>(base_, other.changed) : nullptr);
    }
  }

  void burn(const NextBatch& next) override {
    for (bool has_more = true; has_more;) {
      std::vector<FireBatch> chunk;
      const Stopwatch watch;
      has_spilled_ = false;
      engines_.front()->burn([&]() -> std::optional<FireBatch> {
        const std::scoped_lock lock(mutex_);
        if (!chunk.empty() && (has_spilled_ || watch.seconds() * shares_ > chunk_s)) return std::nullopt;
        std::optional<FireBatch> batch = next();
        batch ? chunk.push_back(*batch) : void(has_more = false);
        return batch;
      });
      compare(chunk);
      options_.spill_if_full(tally_);
    }
  }

  Tally take_tally() override { return std::exchange(tally_, {}); }

 private:
  static void append(const Records& more, Records& records) {
    for_each_list(
        [&](int /*kind*/, auto list) { std::ranges::copy(more.*list, std::back_inserter(records.*list)); });
  }

  void take_spilled(const Tally& spilled, bool is_base) {
    if (is_base) {
      Tally counts;
      counts.counts = spilled.counts;
      options_.spill(counts);
    }
    const std::scoped_lock lock(mutex_);
    append(spilled, spilled_);
    has_spilled_ = true;
  }

  /// Returns all that an engine has burned since the last call, in order.
  Tally finish(SpreadEngine& engine) {
    Tally burned = engine.take_tally();
    engine.release_windows();
    burned.layers.clear();
    append(std::exchange(spilled_, {}), burned);
    burned.sort();
    return burned;
  }

  void compare(const std::vector<FireBatch>& chunk) {
    Tally base = finish(*engines_.front());
    std::vector<std::vector<FireBatch>> again(alternatives_.size(), std::vector<FireBatch>(chunk.size()));
    parallel_for(options_.threads, std::ssize(chunk), [&](std::int64_t batch) {
      const SpreadProblem problem = base_.of(chunk[batch]);
      for (const Ignition& fire : chunk[batch]) {
        const FireFootprint footprint = records_of(base.footprints, fire.number);
        const std::span<const EmberRecord> embers = records_of(base.embers, fire.number);
        for (std::size_t other = 0; other < alternatives_.size(); ++other) {
          if (!affected_[other] || affected_[other]->contains(fire, footprint, embers, problem))
            again[other][batch].push_back(fire);
        }
      }
    });
    if (options_.products.season_scars) add_scars(chunk, base, {}, {}, 0);
    for (int other = 0; other < std::ssize(alternatives_); ++other) {
      std::erase_if(again[other], [](const FireBatch& batch) { return batch.empty(); });
      burn_each(*engines_[1 + other], again[other]);
      const Tally there = finish(*engines_[1 + other]);
      for (const FireBatch& batch : again[other]) add_pairs(batch, base, there, other);
      if (options_.products.season_scars) add_scars(chunk, base, there, again[other], 1 + other);
      options_.spill_if_full(tally_);
    }
    base.footprints.clear();
    base.embers.clear();
    base.courses.clear();
    tally_.add(std::move(base));
  }

  void add_pairs(const FireBatch& batch, const Records& base, const Records& there, int other) {
    const BatchWeight weight = base_.of(batch).weight;
    for (const Ignition& fire : batch) {
      if (records_of(base.fires, fire.number).empty()) continue;
      const std::span<const FireRecord> record = records_of(there.fires, fire.number);
      tally_.pairs.push_back({fire.number, record.empty() ? 0 : record.front().cells,
                              value_change_of(there, fire.number), other,
                              static_cast<std::int32_t>(records_of(there.hits, fire.number).size())});
      if (options_.products.season_scars) continue;
      const FireFootprint before = records_of(base.footprints, fire.number);
      const FireFootprint after = records_of(there.footprints, fire.number);
      add_difference(after, before, PairLayers::gained(other), weight);
      add_difference(before, after, PairLayers::lost(other), weight);
    }
  }

  /// Adds a fire's weight to a layer, in the cells of one footprint that another lacks.
  void add_difference(FireFootprint own, FireFootprint other, int layer, BatchWeight weight) {
    const auto place_of = [](const FootprintRecord& part) {
      return std::pair(part.tile.row, part.tile.column);
    };
    for (const FootprintRecord& part : own) {
      const FireFootprint same = std::ranges::equal_range(other, place_of(part), {}, place_of);
      const ScarRows rows = same.empty() ? part.rows : without(part.rows, same.front().rows);
      if (rows == ScarRows{}) continue;
      const auto add = [&](int number, std::uint64_t amount) {
        const Box cells = scar_tiling.cells_of(part.tile);
        LayerTiles::Tile& sums = tally_.layers[number].around({cells.west, cells.north});
        for_each_scarred(part.tile, rows, [&](Cell cell) { sums[cell] += amount; });
      };
      add(layer, weight.weight);
      if (layers_.has_squares) add(layers_.square_of(layer), weight.square);
    }
  }

  /// Adds the scars of a chunk's fires in one case: those from `there` if they burned again, or else the
  /// base's.
  void add_scars(const std::vector<FireBatch>& chunk, const Records& base, const Records& there,
                 std::span<const FireBatch> batches_again, int series) {
    std::vector<std::int64_t> again;
    for (const FireBatch& batch : batches_again)
      std::ranges::transform(batch, std::back_inserter(again), &Ignition::number);
    std::ranges::sort(again);
    for (const FireBatch& batch : chunk) {
      for (const Ignition& fire : batch) {
        const bool is_again = std::ranges::binary_search(again, fire.number);
        const Records& source = is_again ? there : base;
        for (const FootprintRecord& part : records_of(source.footprints, fire.number))
          tally_.scars.push_back({fire.course->season, part.tile, part.rows, series});
      }
    }
  }

  SpreadProblems base_;
  std::vector<Alternative> alternatives_;
  PairLayers layers_;
  BurnOptions options_;
  double shares_ = 1;
  std::vector<std::unique_ptr<SpreadEngine>> engines_;  ///< The base's comes first.
  std::vector<std::unique_ptr<AffectedFires>>
      affected_;  ///< Null for an alternative that burns all fires again.
  std::mutex mutex_;
  Records spilled_;  ///< The records that the engine now burning has had no room for.
  bool has_spilled_ = false;
  Tally tally_;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_paired_engine(const SpreadProblems& base,
                                                 std::vector<Alternative> alternatives, PairLayers layers,
                                                 const BurnOptions& options) {
  return std::make_unique<PairedEngine>(base, std::move(alternatives), layers, options);
}

}  // namespace burnscape

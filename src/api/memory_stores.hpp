#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "model/wind_inputs.hpp"
#include "tally/checkpoint_log.hpp"

/// These stores take the place of folders in a job of one rank that writes no files.
namespace burnscape {

/// A MemoryWindCache keeps wind solves for as long as it lives. Threads may read it at once.
class MemoryWindCache final : public WindCache {
 public:
  /// Beyond `max_entries`, each new entry replaces the oldest.
  explicit MemoryWindCache(std::size_t max_entries = SIZE_MAX) : max_entries_(max_entries) {}

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  std::vector<std::byte> find(std::uint64_t key) override {
    return entries_.contains(key) ? entries_.at(key) : std::vector<std::byte>();
  }
  void store(std::uint64_t key, std::span<const std::byte> entry) override {
    if (!entries_.contains(key)) oldest_first_.push_back(key);
    entries_[key].assign(entry.begin(), entry.end());
    if (entries_.size() <= max_entries_) return;
    entries_.erase(oldest_first_.front());
    oldest_first_.pop_front();
  }

 private:
  std::size_t max_entries_;
  std::map<std::uint64_t, std::vector<std::byte>> entries_;
  std::deque<std::uint64_t> oldest_first_;
};

/// A MemoryCheckpointLog adds up what fires burn. As a StoredTally, it holds the passes that are whole.
class MemoryCheckpointLog final : public CheckpointLog, public StoredTally {
 public:
  [[nodiscard]] const RunState& state() const override { return state_; }
  void append(const Tally& tally, int /*stage_end*/, int /*threads*/) override {
    const std::scoped_lock lock(appending_);
    uncommitted_.add(Tally(tally));
  }
  void commit(const RunState& state) override {
    state_ = state;
    open_stage_.add(std::exchange(uncommitted_, {}));
    if (state.has_open_stage()) return;
    whole_.add(std::exchange(open_stage_, {}));
    whole_.sort_by_ignition();
  }
  void roll_back() override { uncommitted_ = {}; }
  void require_current() const override {}

  [[nodiscard]] bool holds(Cell tile) const override {
    return whole_.counts.holds(tile) ||
           std::ranges::any_of(whole_.layers, [&](const auto& layer) { return layer.second.holds(tile); });
  }
  std::vector<SeasonScar> scars(Cell tile, Range seasons) override {
    std::vector<SeasonScar> found;
    std::ranges::copy_if(whole_.scars, std::back_inserter(found), [&](const SeasonScar& scar) {
      return scar.storage_tile() == tile && seasons.contains(scar.season);
    });
    return found;
  }
  std::optional<CountTiles::Tile> counts(Cell tile) override {
    return whole_.counts.read(storage_tiling.cells_of(tile));
  }
  std::optional<LayerTiles::Tile> layer(int number, Cell tile) override {
    if (!whole_.layers.contains(number)) return std::nullopt;
    return whole_.layers.at(number).read(storage_tiling.cells_of(tile));
  }
  Records records(Range ignitions) override {
    Records found;
    for_each_list([&](int /*kind*/, auto list) {
      std::ranges::copy_if(whole_.*list, std::back_inserter(found.*list),
                           [&](const auto& record) { return ignitions.contains(record.ignition); });
    });
    return found;
  }
  /// Returns 0, since records that are in memory need not be read in small pieces.
  [[nodiscard]] std::int64_t record_bytes() const override { return 0; }
  std::optional<ArrivalTimes> arrival(std::int64_t ignition) override {
    const auto found = std::ranges::find(whole_.arrivals, ignition, &ArrivalTimes::ignition);
    return found != whole_.arrivals.end() ? std::optional(*found) : std::nullopt;
  }
  [[nodiscard]] std::int64_t ignition_end() const override {
    return whole_.fires.empty() ? 0 : whole_.fires.back().ignition + 1;
  }

 private:
  RunState state_;
  std::mutex appending_;
  Tally uncommitted_;
  Tally open_stage_;
  Tally whole_;
};

}  // namespace burnscape

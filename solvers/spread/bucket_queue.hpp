#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace burnscape {

/// A BucketQueue sorts items roughly by their member `tick`, into buckets that are shorter than most links.
/// Items too late for the last bucket wait in a list, and are sorted when the buckets have run out.
template <class Item>
class BucketQueue {
 public:
  /// Starts an empty queue. Items before `begin` go into the first bucket.
  void begin_at(std::uint32_t begin) {
    begin_ = begin;
    word_ = 0;
  }

  /// The item must not be before the bucket that is being drained.
  void push(const Item& item) {
    const std::uint32_t bucket = (std::max(item.tick, begin_) - begin_) / bucket_ticks;
    if (bucket >= buckets) return waiting_.push_back(item);
    buckets_[bucket].push_back(item);
    filled_[bucket / 64] |= std::uint64_t{1} << bucket % 64;
  }

  /// Calls `take(items, first_tick)` for each bucket in turn, until none is left. `take` may push items, even
  /// into its own bucket.
  template <class Take>
  void drain(Take&& take) {
    while (word_ < filled_.size() || sort_waiting()) {
      if (filled_[word_] == 0) {
        ++word_;
        continue;
      }
      const std::uint32_t bucket = 64 * word_ + std::countr_zero(filled_[word_]);
      std::vector<Item>& items = buckets_[bucket];
      take(items, begin_ + bucket * bucket_ticks);
      filled_[word_] &= filled_[word_] - 1;
      items.clear();
      if (items.capacity() > kept_items) items = std::vector<Item>();
    }
  }

 private:
  static constexpr std::uint32_t bucket_ticks = 64;
  static constexpr std::uint32_t buckets = 2048;
  /// A bucket keeps its memory up to this size, so that a large fire holds little more than its front.
  static constexpr std::size_t kept_items = 128;

  bool sort_waiting() {
    if (waiting_.empty()) return false;
    begin_at(std::ranges::min(waiting_, {}, &Item::tick).tick);
    for (const Item& item : std::exchange(waiting_, {})) push(item);
    return true;
  }

  std::uint32_t begin_ = 0;
  std::uint32_t word_ = 0;  ///< The first word of `filled_` that may have a bit.
  std::array<std::uint64_t, buckets / 64> filled_{};
  std::vector<std::vector<Item>> buckets_ = std::vector<std::vector<Item>>(buckets);
  std::vector<Item> waiting_;
};

}  // namespace burnscape

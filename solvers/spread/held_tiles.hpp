#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace burnscape {

/// HeldTiles are the tiles on a GPU that stay from launch to launch, within a budget. Those that have gone
/// longest without use leave first.
template <class Key, class Tile>
class HeldTiles {
 public:
  explicit HeldTiles(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  [[nodiscard]] std::size_t capacity(std::size_t bytes_each) const { return budget_bytes_ / bytes_each; }
  [[nodiscard]] bool holds(const Key& key) const { return entries_.contains(key); }
  [[nodiscard]] Tile& at(const Key& key) { return entries_.at(key).tile; }

  /// Makes room for the wanted tiles, at most `capacity`, and returns those that are missing. Each tile that
  /// leaves is first shown to `leaving(key, tile)`.
  std::vector<Key> make_room(const std::set<Key>& wanted, std::size_t bytes_each, auto leaving) {
    ++launches_;
    std::vector<Key> missing;
    for (const Key& key : wanted)
      holds(key) ? void(entries_.at(key).last_use = launches_) : missing.push_back(key);
    const auto is_full = [&] { return bytes_ + missing.size() * bytes_each > budget_bytes_; };
    if (!is_full()) return missing;
    std::vector<std::pair<std::int64_t, Key>> idle;
    for (const auto& [key, entry] : entries_) {
      if (entry.last_use != launches_) idle.emplace_back(entry.last_use, key);
    }
    std::ranges::sort(idle);
    for (const auto& [last_use, key] : idle) {
      if (!is_full()) break;
      leaving(key, at(key));
      bytes_ -= entries_.extract(key).mapped().bytes;
    }
    return missing;
  }

  void add(const Key& key, Tile tile, std::size_t bytes) {
    entries_.emplace(key, Entry{std::move(tile), bytes, launches_});
    bytes_ += bytes;
  }

  void for_each(auto visit) {
    for (auto& [key, entry] : entries_) visit(key, entry.tile);
  }

 private:
  struct Entry {
    Tile tile;
    std::size_t bytes;
    std::int64_t last_use;
  };

  std::size_t budget_bytes_;
  std::size_t bytes_ = 0;
  std::int64_t launches_ = 0;
  std::map<Key, Entry> entries_;
};

}  // namespace burnscape

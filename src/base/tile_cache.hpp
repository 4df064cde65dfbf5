#pragma once

#include <array>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "base/geometry.hpp"

namespace burnscape {

/// A thread-safe cache that builds each tile once, and drops the least recently used beyond `max_tiles`. A
/// dropped tile lives on while a caller holds it. A place may have a tile in each of several layers.
template <class Tile>
class TileCache {
 public:
  TileCache(std::size_t max_tiles, std::function<Tile(Cell, int layer)> build)
      : max_tiles_(max_tiles), build_(std::move(build)) {}

  std::shared_ptr<const Tile> get(Cell place, int layer = 0) {
    const std::shared_ptr<Slot> slot = slot_for({layer, place.row, place.column});
    const std::scoped_lock building(slot->mutex);
    if (!slot->tile) slot->tile = std::make_shared<const Tile>(build_(place, layer));
    return slot->tile;
  }

 private:
  using Key = std::array<int, 3>;
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const Tile> tile;
  };
  using Slots = std::list<std::pair<Key, std::shared_ptr<Slot>>>;

  std::shared_ptr<Slot> slot_for(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = index_.try_emplace(key);
    if (is_new) entry->second = newest_first_.emplace(newest_first_.begin(), key, std::make_shared<Slot>());
    newest_first_.splice(newest_first_.begin(), newest_first_, entry->second);
    std::shared_ptr<Slot> slot = newest_first_.front().second;
    if (newest_first_.size() > max_tiles_) {
      index_.erase(newest_first_.back().first);
      newest_first_.pop_back();
    }
    return slot;
  }

  std::size_t max_tiles_;
  std::function<Tile(Cell, int)> build_;
  std::mutex mutex_;
  Slots newest_first_;
  std::map<Key, typename Slots::iterator> index_;
};

}  // namespace burnscape

#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace burnscape {

/// A Memo keeps the values that were made for some keys, and forgets them all when it is full. Any thread may
/// use it, and two may make the same value at once.
template <class Key, class Value>
class Memo {
 public:
  explicit Memo(std::size_t max_values) : max_values_(max_values) {}

  template <class Make>
  std::shared_ptr<const Value> find(const Key& key, Make make) {
    std::unique_lock lock(mutex_);
    if (const auto known = values_.find(key); known != values_.end()) return known->second;
    lock.unlock();
    const auto value = std::make_shared<const Value>(make());
    lock.lock();
    if (values_.size() >= max_values_) values_.clear();
    return values_[key] = value;
  }

 private:
  std::size_t max_values_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<const Value>> values_;
};

}  // namespace burnscape

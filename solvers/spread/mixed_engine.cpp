#include "solvers/spread/mixed_engine.hpp"

#include <deque>
#include <mutex>

namespace burnscape {
namespace {

class MixedEngine final : public SpreadEngine {
 public:
  MixedEngine(std::vector<std::unique_ptr<SpreadEngine>> engines,
              std::function<std::size_t(const FireBatch&)> engine_of, std::size_t max_waiting)
      : engines_(std::move(engines)), engine_of_(std::move(engine_of)), max_waiting_(max_waiting) {}

  void burn(const NextBatch& next) override {
    std::vector<std::deque<FireBatch>> waiting(engines_.size());
    std::size_t all_waiting = 0;
    std::mutex mutex;
    const auto take = [&]() -> std::optional<FireBatch> {
      const std::scoped_lock lock(mutex);
      for (std::optional<FireBatch> batch;
           waiting[turn_].empty() && all_waiting < max_waiting_ && (batch = next()); ++all_waiting) {
        const std::size_t engine = engine_of_(*batch);
        waiting[engine].push_back(std::move(*batch));
      }
      if (waiting[turn_].empty()) return std::nullopt;
      FireBatch first = std::move(waiting[turn_].front());
      waiting[turn_].pop_front();
      --all_waiting;
      return first;
    };
    while (true) {
      engines_[turn_]->burn(take);
      if (all_waiting == 0) return;
      engines_[turn_]->release_windows();
      turn_ = std::ranges::max_element(waiting, {}, &std::deque<FireBatch>::size) - waiting.begin();
    }
  }

  Tally take_tally() override {
    Tally sum;
    for (const std::unique_ptr<SpreadEngine>& engine : engines_) sum.add(engine->take_tally());
    return sum;
  }

 private:
  std::vector<std::unique_ptr<SpreadEngine>> engines_;
  std::function<std::size_t(const FireBatch&)> engine_of_;
  std::size_t max_waiting_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_mixed_engine(std::vector<std::unique_ptr<SpreadEngine>> engines,
                                                std::function<std::size_t(const FireBatch&)> engine_of,
                                                std::size_t max_waiting) {
  return std::make_unique<MixedEngine>(std::move(engines), std::move(engine_of), max_waiting);
}

}  // namespace burnscape

#include "solvers/spread/mixed_engine.hpp"

#include <deque>
#include <mutex>

namespace burnscape {
namespace {

class MixedEngine final : public SpreadEngine {
 public:
  MixedEngine(SpreadProblems problems, std::array<std::unique_ptr<SpreadEngine>, 2> engines,
              std::size_t max_waiting)
      : problems_(problems), engines_(std::move(engines)), max_waiting_(max_waiting) {}

  void burn(const NextBatch& next) override {
    std::array<std::deque<FireBatch>, 2> waiting;
    std::mutex mutex;
    const auto take = [&]() -> std::optional<FireBatch> {
      const std::scoped_lock lock(mutex);
      for (std::optional<FireBatch> batch;
           waiting[turn_].empty() && waiting[1 - turn_].size() < max_waiting_ && (batch = next());) {
        const bool changes = problems_.of(*batch).changes;
        waiting[changes ? 1 : 0].push_back(std::move(*batch));
      }
      if (waiting[turn_].empty()) return std::nullopt;
      FireBatch first = std::move(waiting[turn_].front());
      waiting[turn_].pop_front();
      return first;
    };
    for (engines_[turn_]->burn(take); !waiting[1 - turn_].empty(); engines_[turn_]->burn(take)) {
      engines_[turn_]->release_windows();
      turn_ = 1 - turn_;
    }
  }

  Tally take_tally() override {
    Tally sum = engines_[0]->take_tally();
    sum.add(engines_[1]->take_tally());
    return sum;
  }

 private:
  SpreadProblems problems_;
  std::array<std::unique_ptr<SpreadEngine>, 2> engines_;  ///< For steady and for changing weather.
  std::size_t max_waiting_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<SpreadEngine> make_mixed_engine(SpreadProblems problems, std::unique_ptr<SpreadEngine> steady,
                                                std::unique_ptr<SpreadEngine> changing,
                                                std::size_t max_waiting) {
  return std::make_unique<MixedEngine>(problems, std::array{std::move(steady), std::move(changing)},
                                       max_waiting);
}

}  // namespace burnscape

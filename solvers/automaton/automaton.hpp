#pragma once

#include "kernels/automaton/automaton_kernels.hpp"
#include "kernels/device/executor.hpp"
#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// An Automaton burns one batch's fires in time steps, within a window. automaton_kernels.hpp describes the
/// model.
class Automaton {
 public:
  /// `metrics` reach `automaton_reach` beyond the window, and must outlive this.
  Automaton(const Executor& executor, const SpreadProblem& problem, const Raster<TravelTimeMetric>& metrics,
            const FireBatch& batch, bool keep_arrivals);

  /// Returns the memory that an Automaton needs.
  static std::size_t bytes_for(Box window, const FireBatch& batch, bool keep_arrivals);

  /// Steps to the end of the duration. Returns false if a fire reached a side of the window that is not the
  /// grid's.
  bool burn(const Heartbeat& heartbeat);
  void add_to(Tally& tally, const Products& products) const;

 private:
  [[nodiscard]] AutomatonState state();
  void ignite();
  /// Makes a step's ignitions take effect, and returns the new front.
  FrontSummary commit(Box changed, float now_ticks);
  [[nodiscard]] ItemMap map_over(Box front) const;
  [[nodiscard]] Raster<float> arrival_minutes(int fire, const std::vector<unsigned>& ignited,
                                              const std::vector<float>& ticks) const;

  const Executor& executor_;
  const SpreadProblem& problem_;
  const Raster<TravelTimeMetric>& host_metrics_;
  const FireBatch& batch_;
  Box window_;
  int words_;
  std::size_t items_;
  Buffer<TravelTimeMetric> metrics_;
  Buffer<Vec2f> sources_;
  Buffer<unsigned> open_;
  Buffer<float> speeds_;
  Buffer<unsigned> ignited_;
  Buffer<unsigned> burning_;
  Buffer<unsigned> caught_;
  Buffer<unsigned> ages_;
  Buffer<float> arrivals_;
  Buffer<unsigned> listed_at_;
  Buffer<unsigned> front_;
  Buffer<unsigned> next_front_;
  unsigned front_size_ = 0;
  Buffer<StepReport> report_;
};

}  // namespace burnscape

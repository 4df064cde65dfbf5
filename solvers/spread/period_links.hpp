#pragma once

#include "solvers/spread/period_stepper.hpp"

namespace burnscape {

/// PeriodLinks holds one period's metrics and link times over a window, for one thread. A front crosses
/// little ground in an hour, so each is computed only when some fire first needs it. A `place` is a cell's
/// row-major index in the window.
class PeriodLinks {
 public:
  PeriodLinks(LandTiles& land, bool with_flame_params) : land_(land), with_flame_params_(with_flame_params) {}

  /// Starts a new period. Both arguments must stay alive until the next call.
  void begin(const SpreadProblem& problem, const PeriodTerms& terms);
  [[nodiscard]] std::size_t bytes_for(std::int64_t cells) const;

  const TravelTimeMetric& metric(std::uint32_t place) {
    need(place);
    return metrics_[place];
  }
  const FlameParameters& flame_params(std::uint32_t place) {
    need(place);
    return cell_flames_[place];
  }
  std::uint16_t stencil(std::uint32_t place) {
    need(place);
    return notes_[place].stencil;
  }
  bool is_inner(std::uint32_t place) {
    need(place);
    return notes_[place].is_inner;
  }

  /// Returns the times of the links of an inner cell's stencil. They are valid until the next call.
  const std::uint32_t* links(std::uint32_t place) {
    if (notes_[place].row == 0) time_links(place);
    return rows_[notes_[place].row].data();
  }
  /// Returns the time of a link of any shape from an inner cell.
  std::uint32_t ticks(std::uint32_t place, std::uint32_t shape) {
    const Note note = notes_[place];
    if (note.row != 0) {
      if (const int link = link_of_[note.stencil * shape_count_ + shape]; link > 0)
        return rows_[note.row][link - 1];
    }
    return time_link(place, terms_->tables.shapes[shape]);
  }
  /// Returns a bit for each link of the cell's stencil that the stencil `other` lacks. The answer is cached,
  /// as all fires ask about the last period's.
  std::uint32_t fresh_links(std::uint32_t place, std::uint16_t other) {
    Note& note = notes_[place];
    if (note.compared_with != other) {
      note.compared_with = other;
      note.fresh = links_beyond(terms_->tables.stencils[note.stencil], terms_->tables.stencils[other]);
    }
    return note.fresh;
  }

 private:
  /// A Note is what has been computed for a cell. `row` indexes its link times in `rows_`, or is 0 before
  /// they are timed.
  struct Note {
    std::uint32_t row = 0;
    std::uint32_t fresh = 0;
    std::uint16_t stencil = 0;
    std::uint16_t compared_with = stencil_count;
    bool is_known = false;
    bool is_inner = false;
  };
  struct Tile {
    std::shared_ptr<const Raster<LandCell>> land;
    HeadFires head_fires;
  };

  void need(std::uint32_t place) {
    if (!notes_[place].is_known) find_run(place);
  }
  [[gnu::noinline]] void find_run(std::uint32_t place);
  [[gnu::noinline]] void time_links(std::uint32_t place);
  [[gnu::noinline]] std::uint32_t time_link(std::uint32_t place, LinkShape shape);

  LandTiles& land_;
  bool with_flame_params_;
  const SpreadProblem* problem_ = nullptr;
  const PeriodTerms* terms_ = nullptr;
  std::size_t shape_count_ = stencil_table().shapes.size();
  const std::uint8_t* link_of_ = link_numbers();
  std::map<std::pair<int, int>, Tile> tiles_;
  std::vector<TravelTimeMetric> metrics_;
  std::vector<FlameParameters> cell_flames_;
  std::vector<Note> notes_;
  std::vector<std::array<std::uint32_t, max_links>> rows_;
  std::vector<std::uint32_t> runs_;  ///< The first place of each run of cells that has been computed.
};

}  // namespace burnscape

#include "solvers/spread/period_links.hpp"

namespace burnscape {
namespace {

/// Cells are computed in runs along a row, so that the processor can overlap their arithmetic. Windows begin
/// and end on whole runs.
constexpr int run_cells = 4;
static_assert(longest_link % run_cells == 0 && link_tile_side % run_cells == 0);

/// A link over a cell that is not yet computed has a time of NaN, so a link need not test its cells
/// beforehand.
constexpr TravelTimeMetric unknown_metric{.a_columns = NAN};

}  // namespace

void PeriodLinks::begin(const SpreadProblem& problem, const PeriodTerms& terms) {
  for (const std::uint32_t first : runs_) {
    std::fill_n(&metrics_[first], run_cells, unknown_metric);
    std::fill_n(&notes_[first], run_cells, Note{});
  }
  runs_.clear();
  tiles_.clear();
  rows_.resize(1);
  problem_ = &problem;
  terms_ = &terms;
  const std::size_t cells = std::max<std::size_t>(notes_.size(), terms.window.area());
  metrics_.resize(cells, unknown_metric);
  notes_.resize(cells);
  if (with_flame_params_) cell_flames_.resize(cells);
}

std::size_t PeriodLinks::bytes_for(std::int64_t cells) const {
  return std::max<std::size_t>(cells, notes_.size()) *
             (sizeof(TravelTimeMetric) + sizeof(Note) + (with_flame_params_ ? sizeof(FlameParameters) : 0)) +
         rows_.capacity() * sizeof(rows_[0]) +
         tiles_.size() * link_tiling.cells_of(Cell{}).area() * sizeof(LandCell);
}

void PeriodLinks::find_run(std::uint32_t place) {
  const std::uint32_t first = place / run_cells * run_cells;
  const Cell start = terms_->window.cell_at(first);
  runs_.push_back(first);
  std::fill_n(&metrics_[first], run_cells, TravelTimeMetric{});
  std::fill_n(&notes_[first], run_cells, Note{.is_known = true});
  if (!terms_->grid.contains(start)) return;

  const Cell spot = link_tiling.tile_of(start);
  auto known = tiles_.find({spot.row, spot.column});
  if (known == tiles_.end())
    known = tiles_
                .try_emplace({spot.row, spot.column},
                             Tile{land_.get(spot), problem_->head_fires(link_tiling.cells_of(spot))})
                .first;
  const LandCell* land = &(*known->second.land)[start];
  std::array<HeadFire, run_cells> fires;
  known->second.head_fires(start, land, nullptr, fires);
  describe_run(*problem_, fires, land, &metrics_[first], with_flame_params_ ? &cell_flames_[first] : nullptr);
  for (int step = 0; step < run_cells; ++step) {
    notes_[first + step].stencil = metrics_[first + step].stencil;
    notes_[first + step].is_inner = terms_->inner.contains({start.column + step, start.row});
  }
}

std::uint32_t PeriodLinks::time_link(std::uint32_t place, LinkShape shape) {
  const TravelTimeMetric* from = &metrics_[place];
  const int stride = terms_->window.width();
  const LinkPiece* pieces = terms_->tables.pieces;
  float time = link_time(from, stride, shape, pieces);
  if (std::isnan(time)) {
    for (const LinkPiece piece : std::span(pieces + shape.first_piece, shape.piece_count))
      need(place + piece.rows * stride + piece.columns);
    time = link_time(from, stride, shape, pieces);
  }
  // A cell that is not yet computed seems to carry no fire, so the cells of an apparent pinch are computed
  // first.
  if (is_pinched(from, stride, shape)) {
    is_pinched(from, stride, shape, [&](const TravelTimeMetric& metric) {
      need(static_cast<std::uint32_t>(&metric - metrics_.data()));
      return true;
    });
  }
  return period_ticks(time, from, stride, shape, pieces);
}

void PeriodLinks::time_links(std::uint32_t place) {
  const Stencil& own = terms_->tables.stencils[stencil(place)];
  notes_[place].row = static_cast<std::uint32_t>(rows_.size());
  std::array<std::uint32_t, max_links>& row = rows_.emplace_back();
  row.fill(barred);
  for (int link = 0; link < own.count; ++link)
    row[link] = time_link(place, terms_->tables.shapes[own.shapes[link]]);
}

}  // namespace burnscape

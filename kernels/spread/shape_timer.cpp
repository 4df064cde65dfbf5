#include "kernels/spread/shape_timer.hpp"

#include <bit>

#include "kernels/device/simd_target.hpp"

namespace burnscape {
namespace {

constexpr int side = link_tile_side + 2 * longest_link;
/// Cells are timed in runs of this many.
constexpr int run = 16;
static_assert(side % run == 0 && link_tile_side % run == 0);
/// Timing one piece in scalar code costs as much as timing this many cells in vectors.
constexpr int crossings_per_piece = 5;

struct ShapeJob {
  const std::array<std::vector<float>, 5>& terms;
  LinkShape shape;
  const LinkPiece* pieces;
  const RowMasks& cells;
  Box crossed;  ///< The cells that the links cross, from the metrics' corner, widened to whole runs.
  float* crossings;
  float* times;
};

/// Times the shape's whole move at each crossed cell's rate, then sums each link's shares of those times.
inline void time_in_runs(const ShapeJob& job) {
  const auto columns = static_cast<float>(job.shape.columns);
  const auto rows = static_cast<float>(job.shape.rows);
  const float* a_columns = job.terms[0].data();
  const float* a_mixed = job.terms[1].data();
  const float* a_rows = job.terms[2].data();
  const float* b_columns = job.terms[3].data();
  const float* b_rows = job.terms[4].data();
  float* crossings = job.crossings;
  for (int row = job.crossed.north; row < job.crossed.south; ++row) {
    for (int first = row * side + job.crossed.west; first < row * side + job.crossed.east; first += run) {
#pragma omp simd
      for (int at = first; at < first + run; ++at)
        crossings[at] = TravelTimeMetric::ticks_of(a_columns[at], a_mixed[at], a_rows[at], b_columns[at],
                                                   b_rows[at], columns, rows);
    }
  }
  using Run = float __attribute__((vector_size(run * sizeof(float))));
  const std::span pieces(job.pieces + job.shape.first_piece, job.shape.piece_count);
  for (int row = 0; row < link_tile_side; ++row) {
    for (int first = 0; first < link_tile_side && job.cells[row] >> first != 0; first += run) {
      if (static_cast<std::uint16_t>(job.cells[row] >> first) == 0) continue;
      const float* from = &crossings[(row + longest_link) * side + first + longest_link];
      Run sums{};
      for (const LinkPiece piece : pieces) {
        Run crossing;
        std::memcpy(&crossing, &from[piece.rows * side + piece.columns], sizeof crossing);
        sums += piece.share * crossing;
      }
      std::memcpy(&job.times[row * link_tile_side + first], &sums, sizeof sums);
    }
  }
}

}  // namespace

ShapeTimer::ShapeTimer(const Raster<TravelTimeMetric>& metrics)
    : metrics_(metrics),
      crossings_(metrics.values().size()),
      times_(std::size_t{link_tile_side} * link_tile_side) {
  constexpr std::array members{&TravelTimeMetric::a_columns, &TravelTimeMetric::a_mixed,
                               &TravelTimeMetric::a_rows, &TravelTimeMetric::b_columns,
                               &TravelTimeMetric::b_rows};
  for (std::size_t term = 0; term < members.size(); ++term) {
    terms_[term].resize(metrics.values().size());
    std::ranges::transform(metrics.values(), terms_[term].begin(), members[term]);
  }
}

const float* ShapeTimer::times(LinkShape shape, const LinkPiece* pieces, const RowMasks& cells) {
  Box used;
  std::int64_t links = 0;
  for (int row = 0; row < link_tile_side; ++row) {
    if (cells[row] == 0) continue;
    used = hull(used,
                {std::countr_zero(cells[row]), row, link_tile_side - std::countl_zero(cells[row]), row + 1});
    links += std::popcount(cells[row]);
  }
  const Box ends{used.west + shape.columns, used.north + shape.rows, used.east + shape.columns,
                 used.south + shape.rows};
  const Box reach = hull(used, ends);
  const Box crossed{(reach.west + longest_link) / run * run, reach.north + longest_link,
                    (reach.east + longest_link + run - 1) / run * run, reach.south + longest_link};
  if (links * shape.piece_count * crossings_per_piece > crossed.area()) {
    run_vectorised(
        [&] { time_in_runs({terms_, shape, pieces, cells, crossed, crossings_.data(), times_.data()}); });
    return times_.data();
  }
  for (int row = used.north; row < used.south; ++row) {
    for (std::uint64_t left = cells[row]; left != 0; left &= left - 1) {
      const int column = std::countr_zero(left);
      times_[row * link_tile_side + column] = link_time(
          &metrics_.values()[(row + longest_link) * side + column + longest_link], side, shape, pieces);
    }
  }
  return times_.data();
}

}  // namespace burnscape

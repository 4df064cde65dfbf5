#include <deque>

#include "kernels/wind/column_kernels.hpp"
#include "kernels/wind/multigrid_kernels.hpp"
#include "solvers/wind/preconditioner.hpp"

namespace burnscape {
namespace {

/// Coarsening stops at this width, where every column is beside a boundary and sweeps alone converge.
constexpr int narrowest_side = 4;
constexpr int sweeps_on_coarsest = 2;

/// One mesh of the hierarchy, with its smoother and its transfers to and from the next coarser mesh.
class Level {
 public:
  Level(MeshPart& part, MatrixView matrix) : part_(part), matrix_(matrix) {
    part.run(FactorColumns{matrix, inverse_pivots_.data()});
  }

  [[nodiscard]] MeshPart& part() const { return part_; }
  void take_load(const Buffer<double>& residual) {
    part_.run(Narrow{part_.layout(), residual.data(), load_.data()});
  }

  /// Smooths all four colours. The backward sweep reverses their order, which keeps the V-cycle symmetric.
  void sweep(Buffer<float>& solution, bool forward) {
    const int first = forward ? 0 : 1;
    for (const int row_parity : {first, 1 - first}) {
      const auto colour = [&](int column_parity) {
        return RelaxColumns{matrix_,         inverse_pivots_.data(), load_.data(), solution.data(),
                            scratch_.data(), column_parity,          row_parity};
      };
      part_.run_with_halo(solution, colour(first), colour(1 - first));
    }
  }

  void restrict_defect(Buffer<float>& solution, Level& coarse) {
    part_.run_with_halo(solution, FindDefect{matrix_, load_.data(), solution.data(), scratch_.data()});
    part_.fill_halo(scratch_);
    coarse.part_.run_on_unknowns(
        Restrict{part_.layout(), coarse.part_.layout(), scratch_.data(), coarse.load_.data()});
  }

  void correct(Buffer<float>& solution, const NodeLayout& coarse, const Buffer<float>& correction) {
    const Box inner = coarse.inner();
    part_.executor().run({0, inner.north, inner.east, inner.south}, coarse.unknown_levels(),
                         ProlongAlongRows{part_.layout(), coarse, correction.data(), scratch_.data()});
    part_.run_with_halo(scratch_, AddCorrection{part_.layout(), scratch_.data(), solution.data()});
  }

 private:
  MeshPart& part_;
  MatrixView matrix_;
  Buffer<float> inverse_pivots_ = part_.make_vector<float>();
  Buffer<float> load_ = part_.make_vector<float>();
  Buffer<float> scratch_ = part_.make_vector<float>();
};

class Multigrid final : public Preconditioner {
 public:
  Multigrid(MeshPart& finest, const WindSystem& system) {
    levels_.emplace_back(finest, system.matrix().view());
    GroundIntegrals<const double> ground = system.ground();
    Buffer<double> ground_values;
    while (std::min(ground.layout.columns, ground.layout.rows) > narrowest_side) {
      MeshPart& part =
          parts_.emplace_back(finest.comm(), finest.executor(), levels_.back().part().partition().coarsened(),
                              ground.layout.columns / 2 + 1, ground.layout.levels);
      ground_values = coarsen(ground, part);
      ground = {part.layout(), ground_values.data(), stiffness_terms};
      levels_.emplace_back(part, matrices_.emplace_back(part, ground, system.levels()).view());
      corrections_.push_back(part.make_vector<float>());
    }
  }

  void apply(const Buffer<double>& residual, Buffer<float>& result) override {
    const auto solution = [&](std::size_t level) -> Buffer<float>& {
      return level == 0 ? result : corrections_[level - 1];
    };
    const std::size_t coarsest = levels_.size() - 1;
    levels_.front().take_load(residual);
    for (std::size_t level = 0; level <= coarsest; ++level) solution(level).clear();
    for (std::size_t level = 0; level < coarsest; ++level) {
      levels_[level].sweep(solution(level), true);
      levels_[level].restrict_defect(solution(level), levels_[level + 1]);
    }
    for (int sweep = 0; sweep < 2 * sweeps_on_coarsest; ++sweep)
      levels_.back().sweep(solution(coarsest), sweep < sweeps_on_coarsest);
    for (std::size_t level = coarsest; level-- > 0;) {
      levels_[level].correct(solution(level), levels_[level + 1].part().layout(), solution(level + 1));
      levels_[level].sweep(solution(level), false);
    }
  }

 private:
  static Buffer<double> coarsen(GroundIntegrals<const double> fine, MeshPart& part) {
    GroundIntegrals<double> coarse{part.layout(), nullptr, stiffness_terms};
    Buffer<double> values = part.executor().allocate<double>(coarse.size());
    coarse.values = values.data();
    part.executor().run(part.layout().inner(), stiffness_terms, CoarsenGround{fine, coarse});
    part.fill_halo(values, 0, coarse.row_size());
    return values;
  }

  // `parts_`, `matrices_` and `corrections_` hold the coarse levels only; `levels_` begins with the finest.
  std::deque<MeshPart> parts_;
  std::deque<Vdspm> matrices_;
  std::vector<Buffer<float>> corrections_;
  std::deque<Level> levels_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_multigrid(MeshPart& part, const WindSystem& system) {
  return std::make_unique<Multigrid>(part, system);
}

}  // namespace burnscape

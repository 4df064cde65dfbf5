#include "solvers/wind/preconditioner.hpp"

#include "kernels/wind/column_kernels.hpp"
#include "kernels/wind/multigrid_kernels.hpp"

namespace burnscape {
namespace {

/// Inverts the matrix's diagonal blocks, each of which is a whole column or a single node.
class BlockJacobi final : public Preconditioner {
 public:
  BlockJacobi(const MeshPart& part, MatrixView matrix, bool by_columns) : part_(part), matrix_(matrix) {
    if (!by_columns) return;
    inverse_pivots_ = part.make_vector<float>();
    part.run(FactorColumns{matrix, inverse_pivots_.data()});
  }

  void apply(const Buffer<double>& residual, Buffer<float>& result) override {
    if (inverse_pivots_.size() == 0)
      return part_.run(DivideByDiagonal{matrix_, residual.data(), result.data()});
    part_.run(SolveColumns{matrix_, inverse_pivots_.data(), residual.data(), result.data()});
  }

 private:
  const MeshPart& part_;
  MatrixView matrix_;
  Buffer<float> inverse_pivots_;  ///< Empty when the blocks are single nodes.
};

/// Coarsening stops at this width, where every column is beside a boundary and sweeps alone converge.
constexpr int narrowest_side = 4;
constexpr int sweeps_on_coarsest = 2;

/// A V-cycle from one mesh downward. It owns the next coarser mesh, and the V-cycle from there. It smooths
/// once before coarsening and once, in reverse order, afterwards.
class Multigrid final : public Preconditioner {
 public:
  Multigrid(MeshPart& part, MatrixView matrix, GroundIntegrals<const double> ground,
            const LevelIntegrals* levels)
      : part_(part), matrix_(matrix) {
    part.run(FactorColumns{matrix, inverse_pivots_.data()});
    const NodeLayout& fine = part.layout();
    if (std::min(fine.columns, fine.rows) <= narrowest_side) return;

    coarse_part_ = std::make_unique<MeshPart>(part.comm(), part.executor(), part.partition().coarsened(),
                                              fine.columns / 2 + 1, fine.levels);
    GroundIntegrals<double> coarsened{coarse_part_->layout(), nullptr, stiffness_terms};
    Buffer<double> values = part.executor().allocate<double>(coarsened.size());
    coarsened.values = values.data();
    part.executor().run(coarsened.layout.inner(), stiffness_terms, CoarsenGround{ground, coarsened});
    coarse_part_->fill_halo(values, 0, coarsened.row_size());

    const GroundIntegrals<const double> coarse_ground{coarsened.layout, values.data(), stiffness_terms};
    coarse_matrix_ = std::make_unique<Vdspm>(*coarse_part_, coarse_ground, levels);
    coarse_ = std::make_unique<Multigrid>(*coarse_part_, coarse_matrix_->view(), coarse_ground, levels);
    correction_ = coarse_part_->make_vector<float>();
  }

  void apply(const Buffer<double>& residual, Buffer<float>& result) override {
    part_.run(Narrow{part_.layout(), residual.data(), load_.data()});
    cycle(result);
  }

 private:
  /// Approximates A^-1 b, where b is `load_`: smooths from x = 0, adds P A_coarse^-1 P' (b - A x), smooths.
  void cycle(Buffer<float>& solution) {
    solution.clear();
    if (!coarse_) {
      for (int count = 0; count < 2 * sweeps_on_coarsest; ++count)
        sweep(solution, count < sweeps_on_coarsest);
      return;
    }
    const NodeLayout& fine = part_.layout();
    const NodeLayout& coarse = coarse_part_->layout();
    sweep(solution, true);
    part_.run_with_halo(solution, FindDefect{matrix_, load_.data(), solution.data(), scratch_.data()});
    part_.fill_halo(scratch_);
    coarse_part_->run_on_unknowns(Restrict{fine, coarse, scratch_.data(), coarse_->load_.data()});

    coarse_->cycle(correction_);

    const Box inner = coarse.inner();
    part_.executor().run({0, inner.north, inner.east, inner.south}, coarse.unknown_levels(),
                         ProlongAlongRows{fine, coarse, correction_.data(), scratch_.data()});
    part_.run_with_halo(scratch_, AddCorrection{fine, scratch_.data(), solution.data()});
    sweep(solution, false);
  }

  /// Smooths all four colours. The backward sweep reverses their order, which keeps the V-cycle symmetric.
  void sweep(Buffer<float>& solution, bool forward) {
    const int first = forward ? 0 : 1;
    for (const int row_parity : {first, 1 - first}) {
      const auto colour = [&](int column_parity) {
        return RelaxColumns{matrix_,         inverse_pivots_.data(), solution.data(),
                            scratch_.data(), column_parity,          row_parity};
      };
      part_.run_with_halo(
          part_.layout().inner(), solution,
          SubtractOtherRows{matrix_, load_.data(), solution.data(), scratch_.data(), row_parity},
          colour(first), colour(1 - first));
    }
  }

  MeshPart& part_;
  MatrixView matrix_;
  Buffer<float> inverse_pivots_ = part_.make_vector<float>();
  Buffer<float> load_ = part_.make_vector<float>();
  Buffer<float> scratch_ = part_.make_vector<float>();
  // The rest are empty on the coarsest mesh.
  std::unique_ptr<MeshPart> coarse_part_;
  std::unique_ptr<Vdspm> coarse_matrix_;
  std::unique_ptr<Multigrid> coarse_;
  Buffer<float> correction_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_preconditioner(WindSolver solver, MeshPart& part,
                                                    const WindSystem& system) {
  if (solver != WindSolver::jacobi && solver != WindSolver::column)
    return std::make_unique<Multigrid>(part, system.matrix().view(), system.ground(), system.levels());
  return std::make_unique<BlockJacobi>(part, system.matrix().view(), solver == WindSolver::column);
}

}  // namespace burnscape

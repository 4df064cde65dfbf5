#include "solvers/wind/preconditioner.hpp"

#include "kernels/wind/column_kernels.hpp"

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

}  // namespace

std::unique_ptr<Preconditioner> make_preconditioner(WindSolver solver, MeshPart& part,
                                                    const WindSystem& system) {
  if (solver != WindSolver::jacobi && solver != WindSolver::column) return make_multigrid(part, system);
  return std::make_unique<BlockJacobi>(part, system.matrix().view(), solver == WindSolver::column);
}

}  // namespace burnscape

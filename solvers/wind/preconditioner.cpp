#include "solvers/wind/preconditioner.hpp"

#include "kernels/wind/column_kernels.hpp"

namespace burnscape {
namespace {

class Jacobi final : public Preconditioner {
 public:
  Jacobi(const MeshPart& part, MatrixView matrix) : part_(part), matrix_(matrix) {}

  void apply(const Buffer<double>& residual, Buffer<float>& result) override {
    part_.run(DivideByDiagonal{matrix_, residual.data(), result.data()});
  }

 private:
  const MeshPart& part_;
  MatrixView matrix_;
};

class Columns final : public Preconditioner {
 public:
  Columns(const MeshPart& part, MatrixView matrix) : part_(part), matrix_(matrix) {
    part_.run(FactorColumns{matrix_, inverse_pivots_.data()});
  }

  void apply(const Buffer<double>& residual, Buffer<float>& result) override {
    part_.run(SolveColumns{matrix_, inverse_pivots_.data(), residual.data(), result.data()});
  }

 private:
  const MeshPart& part_;
  MatrixView matrix_;
  Buffer<float> inverse_pivots_ = part_.make_vector<float>();
};

}  // namespace

std::unique_ptr<Preconditioner> make_preconditioner(WindSolver solver, MeshPart& part,
                                                    const WindSystem& system) {
  if (solver == WindSolver::jacobi) return std::make_unique<Jacobi>(part, system.matrix().view());
  if (solver == WindSolver::column) return std::make_unique<Columns>(part, system.matrix().view());
  return make_multigrid(part, system);
}

}  // namespace burnscape

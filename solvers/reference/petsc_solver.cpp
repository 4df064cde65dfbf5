#include "solvers/reference/petsc_solver.hpp"

#include <petscksp.h>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "comm/collectives.hpp"
#include "solvers/reference/csr.hpp"

namespace burnscape {
namespace {

std::string last_petsc_error;

PetscErrorCode keep_message(MPI_Comm /*comm*/, int /*line*/, const char* /*function*/, const char* /*file*/,
                            PetscErrorCode code, PetscErrorType type, const char* message,
                            void* /*context*/) {
  if (type == PETSC_ERROR_INITIAL && message != nullptr) last_petsc_error = message;
  return code;
}

void check(PetscErrorCode code) {
  if (code != 0) throw std::runtime_error("PETSc: " + last_petsc_error);
}

/// Starts PETSc once. MPI_Finalize first deletes MPI_COMM_SELF's attributes, so one of those finalises PETSc.
void start_petsc() {
  if (PetscInitializeCalled == PETSC_TRUE) return;
  check(PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr));
  check(PetscInitializeNoArguments());
  check(PetscPushErrorHandler(keep_message, nullptr));
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(
      MPI_COMM_NULL_COPY_FN, [](MPI_Comm, int, void*, void*) { return PetscFinalize(); }, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
}

class Petsc final : public PetscSolver {
 public:
  Petsc(MeshPart& part, const Vdspm& matrix, const std::string& preconditioner) : part_(part) {
    const NodeLayout& layout = part.layout();
    const std::int64_t row_entries = std::int64_t{layout.columns} * layout.levels;
    const std::int64_t own_entries =
        (2 * stored_diagonals - 1) * row_entries * (layout.end_row - layout.first_row);
    agree_on_errors(part.comm(), [&] {
      if (std::max(own_entries, row_entries * layout.rows) > INT32_MAX)
        throw RunError("the wind mesh is too large for PETSc's 32-bit indices");
    });
    start_petsc();
    Csr csr = to_csr({layout, matrix.entries().read().data()});
    unknowns_ = std::move(csr.nodes);
    const std::vector<PetscInt> starts(csr.starts.begin(), csr.starts.end());
    const std::vector<PetscInt> columns(csr.columns.begin(), csr.columns.end());
    check(MatCreate(PETSC_COMM_WORLD, &matrix_));
    check(MatSetSizes(matrix_, csr.rows(), csr.rows(), PETSC_DETERMINE, PETSC_DETERMINE));
    check(MatSetType(matrix_, MATAIJ));
    // PETSc ignores whichever of these two calls does not suit the number of ranks.
    check(MatSeqAIJSetPreallocationCSR(matrix_, starts.data(), columns.data(), csr.values.data()));
    check(MatMPIAIJSetPreallocationCSR(matrix_, starts.data(), columns.data(), csr.values.data()));
    check(MatSetOption(matrix_, MAT_SPD, PETSC_TRUE));
    check(MatCreateVecs(matrix_, &input_, &output_));

    PC chosen = nullptr;
    check(KSPCreate(PETSC_COMM_WORLD, &solver_));
    check(KSPSetOperators(solver_, matrix_, matrix_));
    check(KSPSetType(solver_, KSPCG));
    check(KSPSetNormType(solver_, KSP_NORM_UNPRECONDITIONED));
    check(KSPGetPC(solver_, &chosen));
    check(PCSetType(chosen, preconditioner.c_str()));
  }

  /// Destroying PETSc's objects is collective, so a rank that is unwinding from an exception must skip it.
  ~Petsc() override {
    if (std::uncaught_exceptions() > 0) return;
    KSPDestroy(&solver_);
    VecDestroy(&output_);
    VecDestroy(&input_);
    MatDestroy(&matrix_);
  }
  Petsc(const Petsc&) = delete;
  Petsc& operator=(const Petsc&) = delete;

  Solution solve(const Buffer<double>& load, double tolerance) override {
    check(KSPSetTolerances(solver_, tolerance, PETSC_DEFAULT, PETSC_DEFAULT, StoppingRule{}.max_iterations));
    if (KSPSetFromOptions(solver_) != 0)
      throw InputError(concat("PETSC_OPTIONS is not valid (", last_petsc_error, "); correct or unset it"));
    copy_to_input(load);
    check(KSPSolve(solver_, input_, output_));
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;
    PetscReal residual = 0;
    PetscReal load_norm = 0;
    check(KSPGetConvergedReason(solver_, &reason));
    check(KSPGetIterationNumber(solver_, &iterations));
    check(KSPGetResidualNorm(solver_, &residual));
    check(VecNorm(input_, NORM_2, &load_norm));
    if (reason < 0) {
      throw RunError(concat("the wind solve did not converge: PETSc stopped after ",
                            counted(iterations, "iteration"), " with ", KSPConvergedReasons[reason],
                            ". Look at PETSC_OPTIONS, or use a larger wind.tolerance"));
    }
    return {copy_from_output(), static_cast<int>(iterations), load_norm > 0 ? residual / load_norm : 0};
  }

  Buffer<double> multiply(const Buffer<double>& vector) override {
    copy_to_input(vector);
    check(MatMult(matrix_, input_, output_));
    return copy_from_output();
  }

  double product_seconds() override {
    check(VecSet(input_, 1));
    const Stopwatch watch;
    check(MatMult(matrix_, input_, output_));
    return watch.seconds();
  }

 private:
  void copy_to_input(const Buffer<double>& vector) {
    const std::vector<double> nodes = vector.read();
    PetscScalar* values = nullptr;
    check(VecGetArray(input_, &values));
    for (std::size_t index = 0; index < unknowns_.size(); ++index) values[index] = nodes[unknowns_[index]];
    check(VecRestoreArray(input_, &values));
  }

  Buffer<double> copy_from_output() {
    std::vector<double> nodes(part_.layout().size());
    const PetscScalar* values = nullptr;
    check(VecGetArrayRead(output_, &values));
    for (std::size_t index = 0; index < unknowns_.size(); ++index) nodes[unknowns_[index]] = values[index];
    check(VecRestoreArrayRead(output_, &values));
    return part_.executor().upload<double>(nodes);
  }

  MeshPart& part_;
  std::vector<std::int64_t> unknowns_;  ///< The node of each of this rank's unknowns.
  Mat matrix_ = nullptr;
  Vec input_ = nullptr;
  Vec output_ = nullptr;
  KSP solver_ = nullptr;
};

}  // namespace

std::unique_ptr<PetscSolver> make_petsc_solver(MeshPart& part, const Vdspm& matrix,
                                               const std::string& preconditioner) {
  return std::make_unique<Petsc>(part, matrix, preconditioner);
}

}  // namespace burnscape

#include <cusparse.h>

#include <stdexcept>

#include "kernels/device/buffer.hpp"
#include "tests/device/cusparse_product.hpp"
#include "tests/support/timing.hpp"

namespace burnscape::test {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

}  // namespace

std::optional<double> cusparse_seconds(Gpu& gpu, const Csr& matrix) {
  const int rows = matrix.rows();
  Buffer<int> starts(&gpu, matrix.starts);
  Buffer<int> columns(&gpu, matrix.columns);
  Buffer<double> values(&gpu, matrix.values);
  Buffer<double> vector(&gpu, std::vector<double>(rows, 1));
  Buffer<double> product(&gpu, rows);

  cusparseHandle_t handle = nullptr;
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnVecDescr_t x = nullptr;
  cusparseDnVecDescr_t y = nullptr;
  check(cusparseCreate(&handle));
  check(cusparseCreateCsr(&a, rows, rows, matrix.starts.back(), starts.data(), columns.data(), values.data(),
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  check(cusparseCreateDnVec(&x, rows, vector.data(), CUDA_R_64F));
  check(cusparseCreateDnVec(&y, rows, product.data(), CUDA_R_64F));
  const double one = 1;
  const double zero = 0;
  std::size_t bytes = 0;
  check(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F,
                                CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  Buffer<char> scratch(&gpu, bytes);
  gpu.wait();
  const double seconds = best_seconds(20, [&] {
    check(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, x, &zero, y, CUDA_R_64F,
                       CUSPARSE_SPMV_ALG_DEFAULT, scratch.data()));
    if (cudaDeviceSynchronize() != cudaSuccess) throw std::runtime_error("cuSPARSE's product failed");
  });
  check(cusparseDestroyDnVec(y));
  check(cusparseDestroyDnVec(x));
  check(cusparseDestroySpMat(a));
  check(cusparseDestroy(handle));
  return seconds;
}

}  // namespace burnscape::test

// This file replaces cusparse_product.cu in a build without cuSPARSE.
#include "tests/device/cusparse_product.hpp"

namespace burnscape::test {

std::optional<double> cusparse_seconds(Gpu& /*gpu*/, const Csr& /*matrix*/) { return std::nullopt; }

}  // namespace burnscape::test

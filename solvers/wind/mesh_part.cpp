#include "solvers/wind/mesh_part.hpp"

#include "comm/collectives.hpp"

namespace burnscape {

MeshPart::MeshPart(Communicator& comm, const Processor& processor, RowPartition partition, int columns,
                   int levels)
    : comm_(comm),
      processor_(processor),
      partition_(std::move(partition)),
      layout_{columns, partition_.rows(), levels, partition_.first_row(comm.rank()),
              partition_.end_row(comm.rank())},
      column_sums_(processor.allocate<double>(layout_.places())),
      row_sums_(processor.allocate<double>(layout_.end_row - layout_.first_row)) {}

double MeshPart::total() {
  processor_.run({0, layout_.first_row, 1, layout_.end_row}, 1, SumRows{sums(), row_sums_.data()});
  return ordered_sum(comm_, row_sums_.read());
}

}  // namespace burnscape

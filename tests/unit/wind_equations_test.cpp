#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "solvers/reference/element_assembly.hpp"
#include "solvers/wind/conjugate_gradients.hpp"
#include "tests/support/thread_ranks.hpp"

namespace burnscape {
namespace {

/// Returns a mesh 2 km wide and 1 km high over an asymmetric hill.
Air hill_air(int columns, int levels, double growth) {
  const double spacing_m = 2000.0 / (columns - 1);
  const auto ground = [&](Cell column) {
    const Vec2 at{column.column * spacing_m - 900, column.row * spacing_m - 1100};
    return static_cast<float>(250 * std::exp(-(at.x * at.x + 2 * at.y * at.y) / 4e5) + 0.03 * at.x);
  };
  return {tabulate({0, 0, columns, columns}, ground), stretched_levels(levels, growth), spacing_m, 1000};
}

template <class Work>
void on_whole_mesh(const Air& air, Work work) {
  run_as_thread_ranks(1, [&](Communicator& comm) {
    const Executor executor;
    const Box mesh = air.ground_m.box();
    MeshPart part(comm, executor, RowPartition({0, mesh.south}), mesh.east,
                  static_cast<int>(air.sigma.size()));
    work(part, WindSystem(part, air));
  });
}

void expect_element_by_element_matrix(const Air& air) {
  const auto expected = reference_stiffness(air);
  on_whole_mesh(air, [&](const MeshPart& part, const WindSystem& system) {
    const auto index = [&](MeshNode node) { return part.layout().node(node.column, node.row, node.level); };
    std::vector<double> vector(part.layout().size());
    for (std::size_t node = 0; node < vector.size(); ++node)
      vector[node] = std::sin(static_cast<double>(node * node));
    std::map<MeshNode, double> product;
    for (const auto& [nodes, entry] : expected) product[nodes.first] += entry * vector[index(nodes.second)];
    ASSERT_EQ(product.size(), 6 * 6 * 5);
    for (const auto& [node, value] : product) {
      ASSERT_NEAR(system.matrix().view().row_times(index(node), vector.data()), value,
                  1e-6 * expected.at({node, node}));
    }
  });
}

TEST(WindAssembly, MatrixEqualsElementByElementQuadrature) {
  Air air = hill_air(8, 6, 1.3);
  expect_element_by_element_matrix(air);
  air.stability = 0.2;
  expect_element_by_element_matrix(air);
  air.gauss_offset = 0;
  expect_element_by_element_matrix(air);
}

TEST(WindAssembly, LoadEqualsElementByElementQuadrature) {
  const Air air = hill_air(8, 6, 1.3);
  const Raster<Inflow> inflow = tabulate(air.ground_m.box(), [](Cell column) {
    const auto height_m = static_cast<float>(1 + (3 * column.column + column.row) % 7);
    return Inflow{{5 + 0.2F * height_m, -3},
                  make_profile({height_m, 0.75F * height_m, 0.1F * height_m}, 6, 8, 1e-4)};
  });
  const auto expected = reference_load(air, [&](MeshNode node) {
    const Inflow& here = inflow[{node.column, node.row}];
    const double share = here.profile.at(position_of(air, node)[2] - air.ground_m[{node.column, node.row}]);
    return Point3{share * here.wind_ms.x, -share * here.wind_ms.y, 0};
  });
  on_whole_mesh(air, [&](const MeshPart& part, const WindSystem& system) {
    const std::vector<double> load = system.load(inflow.view()).read();
    for (const auto& [node, value] : expected) {
      ASSERT_NEAR(load[part.layout().node(node.column, node.row, node.level)], value,
                  0.1 + 1e-5 * std::fabs(value));
    }
  });
}

/// Returns the RMS error against a manufactured solution, phi = sin(k x) sin(k y) cos(k z), which vanishes on
/// the sides and the lid. The load is built from its exact gradient.
double error_against_known_potential(int columns) {
  const Air air = hill_air(columns, columns, 1);
  constexpr double k = math::pi / 2000;
  double squares = 0;
  on_whole_mesh(air, [&](MeshPart& part, const WindSystem& system) {
    const NodeLayout& layout = part.layout();
    std::vector<double> load(layout.size());
    for_each_quadrature_point(air, [&](const QuadraturePoint& point) {
      const auto [x, y, z] = point.position;
      const Point3 gradient{k * std::cos(k * x) * std::sin(k * y) * std::cos(k * z),
                            k * std::sin(k * x) * std::cos(k * y) * std::cos(k * z),
                            -k * std::sin(k * x) * std::sin(k * y) * std::sin(k * z)};
      for (int n = 0; n < 8; ++n) {
        const MeshNode node = point.nodes[n];
        for (int axis = 0; axis < 3 && is_unknown(air, node); ++axis) {
          load[layout.node(node.column, node.row, node.level)] +=
              point.volume * point.gradients[n][axis] * gradient[axis];
        }
      }
    });
    Observer quiet;
    const Solution solution = conjugate_gradients(part, system.matrix().view(),
                                                  *make_preconditioner(WindSolver::multigrid, part, system),
                                                  part.executor().upload<double>(load), {1e-9}, quiet);
    const std::vector<double> found = solution.potential.read();
    for_each_cell(layout.own(), [&](Cell column) {
      for (int level = 0; level < layout.levels; ++level) {
        const auto [x, y, z] = position_of(air, {column.column, column.row, level});
        squares += std::pow(found[layout.node(column.column, column.row, level)] -
                                std::sin(k * x) * std::sin(k * y) * std::cos(k * z),
                            2);
      }
    });
  });
  return std::sqrt(squares / std::pow(columns - 1, 3));
}

TEST(WindSolve, ErrorFallsAtSecondOrder) {
  const double coarse = error_against_known_potential(9);
  const double middle = error_against_known_potential(17);
  const double fine = error_against_known_potential(33);
  EXPECT_NEAR(std::log2(coarse / middle), 2, 0.25);
  EXPECT_NEAR(std::log2(middle / fine), 2, 0.15);
}

TEST(WindSolve, ASolveThatDoesNotConvergeSaysHowFarItGot) {
  on_whole_mesh(hill_air(17, 9, 1.3), [](MeshPart& part, const WindSystem& system) {
    const Raster<Inflow> inflow(part.layout().own(), {{5, 0}, make_profile({0, 0, 0.01F}, 6, 5, 1e-4)});
    Observer quiet;
    const auto solve = [&] {
      conjugate_gradients(part, system.matrix().view(),
                          *make_preconditioner(WindSolver::jacobi, part, system), system.load(inflow.view()),
                          {1e-6, 3}, quiet);
    };
    EXPECT_THAT(solve, ::testing::ThrowsMessage<ExpectedError>(
                           ::testing::HasSubstr("after 3 iterations the residual is")));
  });
}

}  // namespace
}  // namespace burnscape

#include <random>

#include <gmock/gmock.h>

#include "base/moments.hpp"
#include "io/report/display_units.hpp"
#include "io/results/cell_outline.hpp"
#include "model/map_classes.hpp"
#include "tally/paired_estimator.hpp"
#include "tally/value_maps.hpp"

namespace burnscape::test {
namespace {

constexpr Box one_cell{0, 0, 1, 1};

TileSums sums_of(std::uint32_t count, const std::vector<std::uint64_t>& layers) {
  TileSums sums{Raster<std::uint32_t>(one_cell, count)};
  for (const std::uint64_t sum : layers) sums.layers.emplace_back(one_cell, sum);
  return sums;
}

TEST(NetValueChange, MatchesAWorkedExample) {
  // Of 1,000 fires, 10 burn the cell, with shares of 0.1, 0.3, 0.3, 0.2, 0.1 and 0 in the six classes.
  const Exposure exposure{.classes = 6, .values = {{"homes", {{-10, -25, -40, -55, -70, -85}}, [](Box box) {
                                                      return Raster<Stake>(box, {1});
                                                    }}}};
  const ValueChange total = value_changes(exposure, sums_of(10, {0, 9, 6, 3, 1, 0}),
                                          {Sampling::drawn, {.flames = 0, .count = 6}, 1000})
                                .front();
  EXPECT_DOUBLE_EQ(total.conditional[{}], -38.5);
  EXPECT_DOUBLE_EQ(total.expected[{}], -0.385);
}

TEST(PairedEstimator, TheErrorUnderPoissonSeasonsIsTheSpreadOfTheEstimates) {
  std::mt19937 random(3);
  const PairedEstimator estimator{{Sampling::seasons, {}, 2000}, {1}};
  Moments values;
  Moments errors;
  for (int trial = 0; trial < 4000; ++trial) {
    const auto draw = [&](double mean) { return std::poisson_distribution<std::uint32_t>(mean)(random); };
    const std::uint32_t lost = draw(700);
    const auto found = estimator.at(sums_of(draw(1500) + lost, {draw(100), lost}), 0, {});
    values.add(found.value);
    errors.add(found.standard_error);
  }
  EXPECT_NEAR(values.mean(), std::exp(-1.1) - std::exp(-0.8), 3e-4);
  EXPECT_NEAR(errors.mean() / std::sqrt(values.variance()), 1, 0.03);
}

TEST(CellOutline, OfRandomCellsIsValidAndHasTheirArea) {
  std::mt19937 random(11);
  const Grid grid{96, 64, 30, {1000, 9000}, ""};
  for (unsigned percent = 5; percent <= 100; percent += 5) {
    std::vector<FootprintRecord> footprint{{0, {0, 0}}, {0, {1, 0}}, {0, {2, 1}}};
    int cells = 0;
    for (FootprintRecord& part : footprint) {
      for_each_cell(scar_tiling.cells_of(Cell{}), [&](Cell cell) {
        if (random() % 100 >= percent) return;
        part.rows[cell.row] |= 1U << cell.column;
        ++cells;
      });
    }
    const std::unique_ptr<OGRMultiPolygon> outline = cell_outline(footprint, grid);
    ASSERT_TRUE(outline->IsValid()) << percent;
    EXPECT_DOUBLE_EQ(outline->get_Area(), 900.0 * cells);
  }
}

TEST(MapClasses, AreRoundAndSpanAnyRangeWithoutGaps) {
  std::mt19937 random(5);
  const auto size = [&] {
    return random() % 4 == 0 ? 0 : std::pow(10, std::uniform_real_distribution(-9.0, 12.0)(random));
  };
  for (int trial = 0; trial < 2000; ++trial) {
    ValueRange range{-size(), size(), 0, 1};
    range.sizes = trial % 2 == 0 ? 0 : std::max(range.highest, -range.lowest);
    const std::vector<ValueClass> classes = classes_of(range);
    ASSERT_LE(classes.size(), 14);
    ASSERT_LE(classes.front().from, range.lowest * (1 - 1e-6));
    ASSERT_GE(classes.back().to, range.highest * (1 - 1e-6));
    for (std::size_t index = 0; index < classes.size(); ++index) {
      const ValueClass& one = classes[index];
      ASSERT_EQ(in_digits(one.to, 2), in_digits(one.to, 9));
      ASSERT_EQ(class_of(classes, (one.from + one.to) / 2), &one);
      ASSERT_TRUE(index == 0 || one.from == classes[index - 1].to);
    }
  }
}

TEST(DisplayUnits, PrintNumbersAsPeopleWriteThem) {
  EXPECT_EQ(in_digits(1234567), "1,230,000");
  EXPECT_EQ(in_digits(-0.00123456), "-0.00123");
  EXPECT_EQ(in_digits(20000, 10), "20,000");
  EXPECT_EQ(in_digits(99.96), "100");
  EXPECT_EQ(DisplayUnits{true}.area()(100), "247 acres");
}

}  // namespace
}  // namespace burnscape::test

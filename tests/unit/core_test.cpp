#include <gtest/gtest.h>

#include <random>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/quantity.hpp"

namespace burnscape {
namespace {

TEST(Math, AgreesWithTheStandardLibrary) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> draw(-40, 40);
  for (int trial = 0; trial < 20000; ++trial) {
    const double x = draw(random);
    ASSERT_NEAR(math::exp(x) / std::exp(x), 1, 1e-12);
    ASSERT_NEAR(math::log(std::exp(x)), x, 1e-12);
    ASSERT_NEAR(math::toward(20 * x).x, std::sin(20 * x * math::degree), 1e-12);
    ASSERT_NEAR(math::toward(20 * x).y, std::cos(20 * x * math::degree), 1e-12);
  }
}

TEST(Quantity, ReadsUnitsAsPeopleSpellThem) {
  for (const char* text : {"36 km/h", "36km/h", "36 KPH", "10 m/s", "10,0 m/s", "3.6e1 km / h"}) {
    EXPECT_NEAR(parse_quantity(text, Dimension::speed).value_or(0), 10, 1e-12) << text;
  }
  for (const char* text : {"36", "km/h", "36 km", "1,200 km/h", "nan m/s", "1e999 m/s", ""}) {
    EXPECT_FALSE(parse_quantity(text, Dimension::speed)) << text;
  }
  EXPECT_EQ(parse_quantity("20 ft", Dimension::length), 20 * 0.3048);
}

TEST(Quantity, ReadsDirections) {
  EXPECT_EQ(parse_direction("NNW"), 337.5);
  EXPECT_EQ(parse_direction("ese"), 112.5);
  EXPECT_EQ(parse_direction("E"), 90);
  EXPECT_EQ(parse_direction("South-West"), 225);
  EXPECT_EQ(parse_direction("270°"), 270);
  EXPECT_FALSE(parse_direction("up"));
}

TEST(Geometry, NumbersCellsPastTwoToThe31) {
  const Box nation{0, 0, 150000, 100000};
  const Cell last{149999, 99999};
  EXPECT_EQ(nation.index_of(last), 14'999'999'999);
  EXPECT_EQ(nation.cell_at(14'999'999'999), last);
}

}  // namespace
}  // namespace burnscape

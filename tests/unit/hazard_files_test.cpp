#include "io/tables/fire_sizes.hpp"
#include "io/tables/fuel_file.hpp"
#include "io/tables/table.hpp"
#include "io/weather/scenario_file.hpp"
#include "kernels/behavior/fuel_bed.hpp"
#include "model/periods.hpp"
#include "model/scenarios.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

template <class Read>
auto read_with(const std::string& text, Read read) {
  const Scratch scratch;
  scratch.write("input", text);
  return read(InputFile{scratch / "input", ""});
}

std::vector<Scenario> scenarios_in(const std::string& text,
                                   const ScenarioDefaults& defaults = {5, 90, 600, true}) {
  CaseClock clock;
  return read_with(text, [&](const InputFile& file) { return read_scenario_file(file, defaults, clock); });
}

/// Returns the last number in the second column of a table with semicolons, or the message that refuses it.
std::string last_size_in(const std::string& rows) {
  std::string found;
  const std::string refusal = refusal_of([&] {
    Table table(
        {"sizes.csv"}, "day;size\n" + rows,
        [](const Header& header) { return header.find({"size"}).has_value(); }, "size");
    while (table.next_row()) found = concat(table.number(1));
  });
  return refusal == "(accepted)" ? found : refusal;
}

TEST(Table, AMarkThatCouldSeparateThousandsIsReadAsTheOtherNumbersShowOrIsRefused) {
  for (const char* rows :
       {"1;12.5\n2;1.818", "0.5;53\n2;1.818", "1;2.125\n2;1.818", "1;53\n2;1,818", "1;0,5\n2;1,818"})
    EXPECT_EQ(last_size_in(rows), "1.818") << rows;
  for (const char* rows : {"1;53\n25.07.2017;1.818", "1,5;2.125\n2;1.818"})
    EXPECT_THAT(last_size_in(rows), HasSubstr("thousands or decimals")) << rows;
  EXPECT_THAT(last_size_in("1;12.5\n2;1,818"), HasSubstr(":3: size is '1,818'"));
  EXPECT_EQ(last_size_in("1;53\n2;1.818,5"), "1818.5");
  EXPECT_EQ(last_size_in("1;\u221210"), "-10");
}

TEST(FuelFile, ModelTenInEveryFormatMatchesTheStandardModel) {
  const Moisture moisture{0.04, 0.05, 0.06, 0.6, 0.9};
  const FuelBed expected =
      make_fuel_bed(*find_fuel_model(10, FireConventions::flammap), moisture, FireConventions::flammap);
  for (const char* text :
       {"20 T10 3.01 2 5.01 0 2 static 2000 0 1500 1 25 8000 8000 Timber and litter",
        "My fuels\r\n\r\nenglish\r\n20\t3.01\t2\t5.01\t0\t2\t2000\t0\t1500\t1\t25\t8000\t8000",
        "METRIC\n20;10;6,7475;4,4834;11,2309;0;4,4834;STATIC;65,617;0;49,213;30,48;25;18608;18608\n"}) {
    const std::vector<FuelModel> models = read_with(text, read_fuel_file);
    ASSERT_EQ(models.size(), 1);
    const FuelBed bed = make_fuel_bed(models[0], moisture, FireConventions::flammap);
    EXPECT_NEAR(bed.calm_rate_ms / expected.calm_rate_ms, 1, 1e-4) << text;
    EXPECT_NEAR(bed.heat_j_m2 / expected.heat_j_m2, 1, 1e-4) << text;
  }
}

TEST(FuelFile, ARefusalNamesTheLineAndTheError) {
  for (const auto& [text, fault] :
       {std::pair("\n20 A 6.7 4.5 11 0 4.5 static 66 0 49 30 25 18608 18608", ":2: heat_dead is 18608"),
        {"98 A 3 2 5 0 2 static 2000 0 1500 1 25 8000 8000", "no number for a fuel model"},
        {"20 A 3 2 5 1 2 static 2000 0 1500 1 25 8000 8000", "of 0"},
        {"20 A 3 2 5 0 2 static 2000 0 1500 1 25", "too few"}}) {
    EXPECT_THAT(refusal_of([&] { read_with(text, read_fuel_file); }), HasSubstr(fault));
  }
}

TEST(ScenarioFile, RowsInheritWhatTheyLeaveOutAndSurviveBeingWritten) {
  const std::vector<Scenario> rows = scenarios_in(
      "Summer\n\nName;Weight;Wind speed "
      "mph;wind_from_deg;duration_h;dead_1h\nhot;3;10;NW;1,5;3\nusual;1;;;;\n");
  const Weather weather{
      .wind_speed_ms = 5, .wind_from_deg = 90, .moisture = {{0, {0.06, 0.07, 0.08, 0.5, 0.9}}}};
  for (const std::vector<Scenario>& read : {rows, scenarios_in(scenario_file_text(rows, weather))}) {
    ASSERT_EQ(read.size(), 2);
    EXPECT_NEAR(read[0].wind_speed_ms, 4.4704, 1e-9);
    EXPECT_EQ(std::tuple(read[0].weight, read[0].wind_from_deg, read[0].duration_s),
              std::tuple(3, 315, 5400));
    EXPECT_EQ(std::tuple(read[1].weight, read[1].wind_from_deg, read[1].duration_s), std::tuple(1, 90, 600));
    EXPECT_EQ(moistures_in(weather_at_start(read[0], weather), weather.moisture).at(0),
              (Moisture{0.03, 0.07, 0.08, 0.5, 0.9}));
    EXPECT_EQ(moistures_in(weather_at_start(read[1], weather), weather.moisture), weather.moisture);
  }
}

TEST(ScenarioFile, RefusesWhatWouldOtherwiseBeIgnored) {
  for (const auto& [text, fault] : {std::pair("weight,wind_speed\n1,20", "column wind_speed;"),
                                    {"weight,zone\n1,2", "weather.zones"},
                                    {"weight\n# Dry\n#DIV/0!\n1", ":3: weight is '#DIV/0!'"},
                                    {"weight\n1\n#N/A", ":3: weight is '#N/A'"},
                                    {"weight\n0", "no row with a weight"},
                                    {"name,weight\na,1\nb,2\nTotal,3", ":4: name is 'Total'"},
                                    {"weight,dead_1h\n1,0.04", ":2: dead_1h"}}) {
    EXPECT_THAT(refusal_of([&] { scenarios_in(text); }), HasSubstr(fault));
  }
  EXPECT_THAT(refusal_of([] { scenarios_in("weight,duration_min\n1,60\n1,", {5, 90, {}, true}); }),
              HasSubstr(":3: the row has no duration"));
}

TEST(FireSizes, AreReadInHectares) {
  EXPECT_NEAR(read_with("FireNum, Acres\n1,100\n2,1\n3,1\n4,1\n5,1", read_fire_sizes).front(), 40.4686, 1e-4);
  EXPECT_THAT(refusal_of([] { read_with("area\n1\n2", read_fire_sizes); }), HasSubstr("area_ha"));
  EXPECT_THAT(refusal_of([] { read_with("fire,ha\na,1\nb,2\nSUM:,3", read_fire_sizes); }),
              HasSubstr("row of totals"));
}

}  // namespace
}  // namespace burnscape::test

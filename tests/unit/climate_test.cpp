#include "solvers/climate/climate.hpp"

#include "analysis/containment_fit.hpp"
#include "base/text.hpp"
#include "io/history/zone_files.hpp"
#include "solvers/climate/fire_danger.hpp"
#include "tests/support/files.hpp"
#include "tools/synthetic/records.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

/// This fixture reads records as a case would, and keeps what the reader says.
class RecordFiles : public virtual ::testing::Test, public Observer {
 protected:
  void note(const std::string& message) override { remarks += message + "\n"; }
  void warn(const std::string& message) override { note(message); }

  InputFile saved(const std::string& name, const std::string& text) {
    scratch.write(name, text);
    return {scratch / name};
  }
  ZoneRecord read(const RecordSettings& settings, bool needs_wind = false) {
    return read_zone_record(settings, {}, needs_wind, *this);
  }

  Scratch scratch;
  std::string remarks;
};

class RealRecords : public RecordFiles, public SharedDataTest {
 protected:
  static InputFile real(const std::string& name) { return {shared_folder() / "data" / name}; }
  static RecordSettings lolo() {
    return {.index = real("weather-and-fires/LoloSIGYIndexOutput.csv"),
            .fires = real("weather-and-fires/simple_FPAFOD_LoloNF.csv")};
  }
  /// Returns the reference's columns, with the dates left out.
  static auto blue_mountain() {
    std::istringstream lines(read_file(real(daily_name).path));
    std::string text;
    for (std::string line; std::getline(lines, line);) text += line.substr(line.find(',') + 1) + "\n";
    return parse_csv(text);
  }

  static constexpr const char* daily_name = "fire-danger/nfdrs78_G_bluemountain_2021.csv";
};

TEST(FireDanger, ErcHasThePublishedCheckValue) {
  EXPECT_NEAR(energy_release_component({0.04, 0.05, 0.07, 0.6, 0.8}, 0.1), 67.160, 0.001);
}

TEST_F(RealRecords, ErcMatchesTheForestServiceOverItsRangeOfMoistures) {
  auto table = parse_csv(read_file(real("fire-danger/nfdrs78_G_erc_from_moistures.csv").path));
  ASSERT_EQ(table["erc"].size(), 192U);
  for (std::size_t row = 0; row < 192; ++row) {
    const auto share = [&](const char* name) { return table[name][row] / 100; };
    EXPECT_NEAR(energy_release_component(
                    {share("mc1"), share("mc10"), share("mc100"), share("mc_herb"), share("mc_woody")},
                    share("mc1000")),
                table["erc"][row], 0.001);
  }
}

TEST_F(RealRecords, AYearOfDailyWeatherMatchesTheForestService) {
  const ZoneRecord record = read({.weather = real(daily_name), .latitude_deg = 47});
  auto expected = blue_mountain();
  ASSERT_EQ(record.days.size(), expected["erc"].size());
  for (std::size_t row = 0; const DangerDay& day : record.days) {
    const Moisture& own = day.moisture;
    for (const auto& [name, value] : std::map<std::string, double>{{"erc", day.index / 100},
                                                                   {"mc1", own.dead_1h},
                                                                   {"mc10", own.dead_10h},
                                                                   {"mc100", own.dead_100h},
                                                                   {"mc1000", day.dead_1000h},
                                                                   {"mc_herb", own.live_herb},
                                                                   {"mc_woody", own.live_woody}})
      ASSERT_NEAR(100 * value, expected[name][row], 0.001) << name << " on " << format_date(day.date);
    ++row;
  }
  EXPECT_THAT(remarks, HasSubstr("lacks 3 days"));
}

TEST_F(RealRecords, HoursWithGapsAndARainTotalThatResetsGiveTheDailyFilesErc) {
  std::string text = "time,temp_c,rh,solar,rain_cm\n";
  for (const char* name : {"2021_1_8.txt", "2021_8_12.txt"}) {
    std::istringstream lines(read_file(real(std::string("weather-and-fires/") + name).path));
    for (std::string line; std::getline(lines, line);) {
      std::array<double, 11> row{};
      std::istringstream words(line);
      for (double& value : row) words >> value;
      if (words)
        text += concat(row[0], "-", row[1], "-", row[2], " ", row[3], ":00,", row[7], ",", 100 * row[8], ",",
                       row[9], ",", row[10], "\n");
    }
  }
  const ZoneRecord hourly = read({.weather = saved("hours.csv", text), .latitude_deg = 47});
  EXPECT_THAT(remarks, HasSubstr("running total"));
  Moments errors;
  for (const DangerDay& day : read({.weather = real(daily_name), .latitude_deg = 47}).days) {
    const auto found = std::ranges::find(hourly.days, day.date, &DangerDay::date);
    if (found != hourly.days.end()) errors.add(found->index - day.index);
  }
  EXPECT_GE(errors.count, 358);
  RecordProperty("rms", concat(std::sqrt(errors.squares / errors.count)));
  EXPECT_LT(std::sqrt(errors.squares / errors.count), 1);
}

TEST_F(RealRecords, LolosSeasonsHaveItsFiresAndItsPersistence) {
  const Climate climate({ZoneClimate(0, lolo(), read(lolo()))}, 1);
  const ZoneClimate& zone = climate.zones().front();
  const Occurrence fit = zone.occurrence.value_or(Occurrence{});
  EXPECT_NEAR(fit.a, -9.869, 0.001);
  EXPECT_NEAR(fit.b, 0.1421, 0.0001);
  EXPECT_NEAR(fit.fires_per_season.variance(), 14.6, 0.05);
  EXPECT_NEAR(zone.index_at(90), 42.5, 0.05);
  Moments fires;
  std::map<int, Moments> products;
  for (int season = 0; season < 4000; ++season) {
    fires.add(static_cast<double>(climate.draw_season(0, season).start_days.size()));
    SeasonSeries anomalies = climate.draw_index(0, season);
    for (int day = 0; day < days_in_season; ++day) {
      anomalies[day] = (anomalies[day] - zone.index.means()[day]) / zone.index.deviations()[day];
      for (const int lag : {0, 1, 7, 30}) {
        if (day >= lag) products[lag].add(anomalies[day] * anomalies[day - lag]);
      }
    }
  }
  EXPECT_NEAR(fires.mean(), 4, 0.25);
  EXPECT_NEAR(fires.variance(), 18, 2);
  for (const auto& [lag, expected] : {std::pair(1, 0.93), {7, 0.70}, {30, 0.32}})
    EXPECT_NEAR(products[lag].mean() / products[0].mean(), expected, 0.035) << lag;
}

TEST_F(RealRecords, AFriskGivesTheSameFitWithOrWithoutItsYears) {
  const ZoneRecord plain = read(lolo());
  std::string rows;
  for (int day = 0; day < days_in_season; ++day) {
    rows += concat("20 5 -1 ", date_of(day).month, "/", date_of(day).day, "/2019");
    for (int year = 2003; year <= 2017; ++year) {
      const auto found = std::ranges::find(
          plain.days, date_at(midnight_of(year, date_of(day).month, date_of(day).day).value_or(0)),
          &DangerDay::date);
      rows += concat("\t", found != plain.days.end() ? found->index : -1);
    }
    rows += "\n";
  }
  rows += "Percentiles\nERC FM1 FM10 FM100 FM1000 Herb Woody X1000\n";
  for (int percentile = 1; percentile <= 100; ++percentile)
    rows += concat(percentile / 2.0, " ", 24 - percentile / 5.0, " 6 8 11 60 90 11\n");
  rows += "Wind Speed vs Dir\n2 2\n";
  for (int month = 0; month <= 12; ++month)
    rows += concat(month > 0 ? "Month\n" : "", "speed 90 360\n5 0 ", month == 7 ? 0 : 10, "\n10 30 0\n20\n");
  std::string years;
  for (int year = 2003; year <= 2017; ++year) years += concat(" ", year);
  for (const std::string& header : {"365 Avg StdDev Current Date" + years, std::string("365")}) {
    const RecordSettings settings{
        .frisk = saved("a.frisk", concat("A station\nTime Series Data\n", header, "\n", rows)),
        .fires = lolo().fires};
    const ZoneClimate zone(0, settings, read(settings, true));
    EXPECT_NEAR(zone.occurrence.value_or(Occurrence{}).b, 0.1421, 0.0002);
    EXPECT_EQ(zone.classes[0].lowest_index, 40);
    EXPECT_NEAR(zone.classes[0].fuels.moisture.dead_1h, 0.08, 1e-9);
    EXPECT_EQ(zone.classes[0].fuels.moisture.live_woody, 0.9);
    ASSERT_EQ(zone.winds[6].size(), 2U);
    EXPECT_NEAR(zone.winds[6][0].weight, 0.2, 1e-9);
    EXPECT_NEAR(zone.winds[6][1].speed_ms, 4.4704, 1e-9);
    EXPECT_EQ(zone.winds[6][1].from_deg, 90);
  }
  EXPECT_THAT(remarks, HasSubstr("taken to be 2003 to 2017"));
}

/// Returns an hour of a July with warm, windy afternoons, and rain late on the fourth.
std::string fw21_row(int day, int hour) {
  const bool is_afternoon = hour >= 12 && hour <= 18;
  const int usual_f = is_afternoon ? 86 : 50;
  return concat("2020-07-0", day, "T", hour < 10 ? "0" : "", hour, ":00:00-07:00,", hour == 15 ? 95 : usual_f,
                ",", is_afternoon ? 20 : 70, ",", day == 4 && hour >= 21 ? 0.1 : 0, ",",
                is_afternoon ? "12,268" : "3,90", ",1000,0\n");
}

TEST_F(RecordFiles, AnFw21GivesDaysThatEndAtOneAndAfternoonWinds) {
  std::string text =
      "DateTime,Temperature(F),RelativeHumidity(%),Precipitation(in),WindSpeed(mph),WindAzimuth(degrees),"
      "SolarRadiation(W/m2),SnowFlag\n";
  std::string daily = "date,temp_c,rh,tmax_c,tmin_c,rh_max,rh_min,rain_hours,rain_mm,sow\n";
  for (int day = 1; day <= 9; ++day) {
    for (int hour = 0; hour < 24; ++hour) text += fw21_row(day, hour);
    if (day > 1)
      daily += concat("2020-07-0", day, ",30,20,35,10,70,20,", day == 5 ? "3,7.62" : "0,0", ",0\n");
  }
  const ZoneRecord hours = read({.weather = saved("a.fw21", text), .latitude_deg = 45}, true);
  const ZoneRecord days = read({.weather = saved("days.csv", daily), .latitude_deg = 45});
  ASSERT_EQ(hours.days.size(), 8U);
  for (std::size_t day = 0; day < 8; ++day) EXPECT_EQ(hours.days[day].index, days.days[day].index);
  ASSERT_EQ(hours.winds.size(), 1U);
  EXPECT_NEAR(hours.winds[0].speed_ms, 12 * units::mile_per_hour, 1e-9);
  EXPECT_EQ(hours.winds[0].from_deg, 270);
  EXPECT_THAT(refusal_of([&] { read({.weather = saved("days.csv", daily), .latitude_deg = 45}, true); }),
              HasSubstr("has no wind"));
}

/// Returns 200 years of an index of mean 50, whose anomalies have a deviation of 8 and a lag-one correlation
/// of 0.8. Two such series have shocks whose correlation is the product of their `shared`.
ZoneRecord autoregressive_record(int series, double shared) {
  const auto shock = [](int source, int date) {
    return std::sqrt(12.0) * (CounterRng().add(source).add(date).fraction() - 0.5);
  };
  ZoneRecord record;
  double anomaly = 0;
  for (int date = 0; date < 200 * days_in_season; ++date) {
    anomaly = 0.8 * anomaly +
              0.6 * (shared * shock(-1, date) + std::sqrt(1 - shared * shared) * shock(series, date));
    record.days.push_back({date, 50 + 8 * anomaly});
  }
  return record;
}

TEST(SyntheticSeasons, HaveTheMeanSpreadPersistenceAndCorrelationsOfKnownSeries) {
  const std::array shared{1.0, 0.7, 0.0, 1.0};
  std::vector<ZoneClimate> zones;
  zones.reserve(shared.size());
  for (int zone = 0; zone < 4; ++zone)
    zones.emplace_back(zone, RecordSettings{}, autoregressive_record(zone, shared[zone]));
  const Climate climate(std::move(zones), 5);
  Moments first_days;
  Moments lagged;
  std::array<Moments, 4> with_first;
  for (int season = 0; season < 1000; ++season) {
    const SeasonSeries first = climate.draw_index(0, season);
    first_days.add(first[0]);
    for (int zone = 0; zone < 4; ++zone) {
      const SeasonSeries own = climate.draw_index(zone, season);
      for (int day = 3; day < days_in_season; ++day) {
        with_first[zone].add((own[day] - 50) * (first[day] - 50) / 64);
        if (zone == 1) lagged.add((own[day] - 50) * (own[day - 3] - 50) / 64);
      }
    }
  }
  EXPECT_NEAR(first_days.mean(), 50, 0.8);
  EXPECT_NEAR(std::sqrt(first_days.variance()), 8, 0.5);
  EXPECT_NEAR(lagged.mean(), 0.512, 0.03);
  for (int zone = 0; zone < 4; ++zone) EXPECT_NEAR(with_first[zone].mean(), shared[zone], 0.03) << zone;
}

TEST_F(RecordFiles, FiresLastAsTheContainmentSays) {
  const synthetic::RecordFiles files = synthetic::record_files({.years = 6});
  const RecordSettings settings{
      .weather = saved("w.csv", files.weather), .latitude_deg = 43, .fires = saved("f.csv", files.fires)};
  const Climate climate({ZoneClimate(0, settings, read(settings, true))}, 1);
  // Days of the second class alternate with pairs of quiet days.
  ZoneSeason season{{}, {0}};
  for (int day = 0; day < days_in_season; day += 3) season.classes_reached[day] = 2;
  Moments days;
  for (int number = 0; number < 4000; ++number) {
    const FireCourse course =
        climate.course_of(0, number, season, 0, {.probability = 0.2, .after_spread = 0.1});
    days.add(static_cast<double>(std::min(course.periods.size() - 1, course.held_after) + 1));
    ASSERT_EQ(course.periods.back().end_s,
              3 * units::day * static_cast<double>(course.periods.size() - 1) + 3 * units::hour);
  }
  EXPECT_NEAR(days.mean(), 1 / (1 - 0.9 * 0.8 * 0.8), 3 * days.standard_error());
  EXPECT_EQ(climate.course_of(0, 0, season, 0, {.probability = 0, .quiet_days = 2}).ending,
            FireEnding::quiet_days);
  EXPECT_EQ(climate.course_of(0, 0, season, 0, {.probability = 0, .quiet_days = 3}).ending,
            FireEnding::year_end);
}

TEST(ContainmentFit, RecoversTheChanceThatMadeARecord) {
  // A fire grows as the square of its days, and each day ends it with the chance 0.15.
  FireGrowth fire;
  SizeSample record;
  for (int day = 0; day < 80; ++day) {
    fire.days.push_back({0, 10.0 * (day + 1) * (day + 1)});
    record.push_back({fire.days.back().size_ha, 4 * 0.15 * std::pow(0.85, day)});
  }
  const SizeMatch match = fit_containment({&fire, 1}, 0, 4, record, 50);
  EXPECT_NEAR(match.after_spread, 0.15, 1e-9);
  EXPECT_LT(match.distance, 1e-4);
  EXPECT_NEAR(match.area_ratio, 1, 1e-3);
  // If a fire cannot be held below 50 ha, those of the first two days all stop on the third.
  fire.large_ha = 50;
  record[2].y += record[0].y + record[1].y;
  EXPECT_LT(fit_containment({&fire, 1}, 0, 4, record, 50).distance, 1e-4);
}

}  // namespace
}  // namespace burnscape::test

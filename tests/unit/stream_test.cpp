#include "core/calendar.hpp"
#include "core/periods.hpp"
#include "io/text/stream_file.hpp"
#include "io/text/timetable.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

using ::testing::HasSubstr;

class Stream : public ::testing::Test, public Progress {
 protected:
  void warn(const std::string& message) override { warnings += message + "\n"; }
  WeatherStream read(const std::string& name, const std::string& text) {
    scratch.write(name, text);
    return read_stream_file({scratch / name, ""}, *this);
  }

  Scratch scratch;
  std::string warnings;
};

TEST_F(Stream, EveryFormGivesTheSameWeather) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"a.wxs",
            "RAWS_ELEVATION: 9\r\nRAWS_UNITS: Metric\r\nYear Mth Day Time Temp RH HrlyPcp WindSpd WindDir "
            "CloudCov\r\n2013 4 12 2300 25 30 0 18 60 0\r\n\r\n2013 04 13 0 25 30 0 36 90 0"},
           {"b.RAWS",
            "raws_units:english\n2013 4 12 2300 77 30 0 11,18468 60 0\n2013 4 12 2400 77 30 0 22.36936 90 "
            "0\n"},
           {"c.csv",
            "Station 4\n\nDate;Time;Wind speed ms;Wind from;Temp "
            "C;RH\n12.04.2013;23:00;5,0;60;25;30\n13.04.2013;0:00;10;E;25;30\n"},
           {"d.csv",
            "timestamp,wind_speed_kmh,wind_from_deg,temperature_f,humidity_pct\n4/12/2013 11:00 "
            "PM,18,60,77,30%\n4/13/2013 12:00 AM,36,90,77,30\n"},
           {"e.csv",
            "time,wind_speed_kmh,wind_from_deg,temperature_c,rh\n2013-04-12T23:00:00Z,18,60,25,30\n2013-04-"
            "13T00:00:00Z,36,90,25,30\n"}}) {
    const WeatherStream stream = read(name, text);
    EXPECT_EQ(stream.moments_s, (std::vector{1365807600.0, 1365811200.0})) << name;
    EXPECT_NEAR(stream.rows.at(1).wind_speed_ms, 10, 1e-5) << name;
    EXPECT_EQ(stream.rows[1].wind_from_deg, 90);
    EXPECT_EQ(stream.rows[0].air, (AirState{25, 30}));
    EXPECT_EQ(stream.wind_height_m == 10, name == "a.wxs");
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Stream, AFaultHasItsFileAndLine) {
  const std::string head = "RAWS_UNITS: English\n2013 4 26 1200 77 25 0 3 60 25\n";
  for (const auto& [row, message] : {std::pair("2013 4 26 1100 77 25 0 3 60 25", "is not after"),
                                     {"2013 4 26 1200 77 25 0 3 60 25", "is not after"},
                                     {"2013 4 31 1300 77 25 0 3 60 25", "no day 31"},
                                     {"2013 4 26 1375 77 25 0 3 60 25", "the time"},
                                     {"2013 4 26 1300 77 125 0 3 60 25", "the humidity"},
                                     {"2013 4 26 1300 77 25 0 -3 60 25", "the wind speed"},
                                     {"2013 4 26 1300 777 25 0 3 60 25", "the temperature"},
                                     {"2013 4 26 1300 77 25 0 3 400 25", "the wind direction"},
                                     {"2013 4 26 1300 77", "5 values"}}) {
    const std::string text = head + row;
    EXPECT_THAT(refusal_of([&] { read("bad.wxs", text); }),
                ::testing::AllOf(HasSubstr("bad.wxs:3: "), HasSubstr(message)));
  }
  EXPECT_THAT(refusal_of([&] { read("bad.csv", "time,rh\n04/05/2013 10:00,5\n"); }),
              HasSubstr("bad.csv:2: time is '04/05/2013 10:00'; its day and month"));
  const WeatherStream hour = read("short.wxs", head);
  EXPECT_EQ(refusal_of([&] { require_cover(hour, hour.moments_s[0], 3600); }), "(accepted)");
  EXPECT_THAT(refusal_of([&] { require_cover(hour, hour.moments_s[0], 3601); }),
              HasSubstr("short.wxs:2: the weather ends at 2013-04-26 13:00"));
  EXPECT_THAT(refusal_of([&] { require_cover(hour, hour.moments_s[0] - 1, 9); }),
              HasSubstr("short.wxs:2: the weather begins"));
}

TEST_F(Stream, UnlikelyValuesAndTimesBringWarnings) {
  read("odd.wxs",
       "RAWS_UNITS: English\n2013 4 26 0000 77 25 0 3 60 25\n2013 4 26 0003 77 0.01 0 3 60 25\n2013 4 26 "
       "0600 77 25 0 150 60 25\n2013 4 26 0900 77 25 0 3 60 25\n");
  for (const char* expected : {"odd.wxs:3: a humidity below", "odd.wxs:4: a wind above",
                               "odd.wxs:3: 2013-04-26 00:03 comes 3 min after"})
    EXPECT_THAT(warnings, HasSubstr(expected));
}

TEST(Periods, ABurnPeriodMayRunOverMidnight) {
  const Weather weather{.burn_period = BurnPeriod{22 * units::hour, 2 * units::hour}};
  std::vector<double> hours;
  for (const Period& period : periods_of({.duration_s = 46 * units::hour, .start_s = units::hour}, weather))
    hours.insert(hours.end(), {period.begin_s / units::hour, period.end_s / units::hour});
  EXPECT_EQ(hours, (std::vector<double>{0, 1, 21, 25, 45, 46}));
}

TEST(Ensemble, MembersHaveTheStatedSpread) {
  std::array<double, 3> squares{};
  for (const Scenario& member : draw_members({}, {10000, 0.2, 15, 0.1}, 1)) {
    squares[0] += std::pow(std::log(member.departure.speed_factor) / 0.2, 2);
    squares[1] += std::pow(member.departure.turn_deg / 15, 2);
    squares[2] += std::pow(std::log(member.departure.dead_moisture_factor) / 0.1, 2);
  }
  for (const double sum : squares) EXPECT_NEAR(sum / 10000, 1, 0.05);
}

}  // namespace
}  // namespace burnscape::test

#include "service/run_events.hpp"

#include <fmt/format.h>

#include "tests/support/server.hpp"

/// These tests show that the service follows a run by its events and exit status, and not by what it prints.
namespace burnscape::test {
namespace {

const std::string start_line = R"({"event":"start","format_version":1})"
                               "\n";
const std::string fire_line = R"({"event":"progress","phase":"fire","done":0.5})"
                              "\n";
const std::string error_line = R"({"event":"error","status":1,"message":"two\nlines"})"
                               "\n";

RunEvents events_in(const std::string& text) {
  const Scratch scratch;
  scratch.write("events", text);
  return read_events(scratch / "events");
}

TEST(RunEvents, AHalfWrittenLastLineIsIgnored) {
  for (std::size_t length = 0; length + 1 < error_line.size(); ++length) {
    const RunEvents events =
        events_in(fmt::format("{}{}{}", start_line, fire_line, error_line.substr(0, length)));
    EXPECT_EQ(events.phase, Phase::fire) << length;
    EXPECT_EQ(events.phase_done, 0.5) << length;
    EXPECT_EQ(events.error_status, 0) << length;
  }
  const RunEvents whole = events_in(start_line + fire_line + error_line);
  EXPECT_EQ(whole.phase, Phase::fire);
  EXPECT_EQ(whole.error, "two\nlines");
  EXPECT_EQ(whole.error_status, 1);
  EXPECT_FALSE(whole.met_full_disk);
}

TEST(RunEvents, OnlyTheLastCommandCountsAndWhatIsUnknownIsSkipped) {
  const RunEvents restarted = events_in(start_line + fire_line + error_line + start_line);
  EXPECT_FALSE(restarted.phase);
  EXPECT_EQ(restarted.error, "");
  EXPECT_EQ(events_in(fire_line + "{\"event\":\"new\"}\n[1]\n\n").phase, Phase::fire);
  EXPECT_FALSE(events_in(R"({"event":"progress","phase":"new","done":0})").phase);
  EXPECT_EQ(events_in(R"({"event":"error","status":"one"})").error_status, 0);
  EXPECT_FALSE(read_events(Scratch() / "absent").phase);
}

/// The server runs a shell script in place of burnscape.
class ScriptedProgram : public ServerTest {
 protected:
  void SetUp() override {
    write_small_case(scratch);
    // The server looks for burnscape beside its own executable.
    std::filesystem::copy_file(BURNSCAPE_SERVER_PROGRAM, scratch / "burnscape-server");
    launch.program = scratch / "burnscape-server";
  }

  /// Starts the server. `lines` run before each `command`; unless they exit, the real program then runs. They
  /// can call `emit JSON` to append an event, and `pause NAME` to wait for a file in the scratch folder.
  void start_with(const std::string& command, const std::string& lines) {
    scratch.write("burnscape", fmt::format(R"sh(#!/bin/sh
for word; do [ "$previous" = --events ] && events=$word; previous=$word; done
emit() {{ echo "$1" >>"$events"; }}
pause() {{ until [ -e '{}'"$1" ]; do sleep 0.05; done; }}
if [ "$1" = {} ]; then
{}
fi
exec '{}' "$@"
)sh",
                                           (scratch / "").string(), command, lines, program_path().string()));
    std::filesystem::permissions(scratch / "burnscape", std::filesystem::perms::owner_all);
    start();
  }
};

TEST_F(ScriptedProgram, StateProgressAndErrorComeFromEvents) {
  start_with("run", R"(
emit '{"event":"progress","phase":"fire","done":0.5,"description":"writing"}'
pause burned
emit '{"event":"progress","phase":"write","done":0.5,"description":"burning"}'
pause written
emit '{"event":"error","status":1,"message":"kein Ergebnis"}'
echo 'burnscape: No space left on device'
exit 1)");
  const std::string job = submit(small_case());
  ASSERT_TRUE(await([&] { return get(job)["progress"] > 0; }));
  const nlohmann::json burning = get(job);
  EXPECT_EQ(burning["state"], "running");
  scratch.write("burned", "");
  EXPECT_GT(await_state(job, "finishing")["progress"], burning["progress"]);
  scratch.write("written", "");
  const nlohmann::json ended = await_state(job, "failed");
  EXPECT_EQ(ended["error"], "kein Ergebnis");
  EXPECT_EQ(ended["attempts"], 1);
}

TEST_F(ScriptedProgram, ARunThatMetAFullDiskIsTriedAgain) {
  start_with("run", R"([ -d ../attempt-2 ] || {
emit '{"event":"error","status":1,"message":"voll","cause":"disk_full"}'
exit 1
})");
  EXPECT_EQ(await_state(submit(small_case()), "finished")["attempts"], 2);
}

TEST_F(ScriptedProgram, ACheckIsAnsweredFromItsEvents) {
  start_with("check", R"(echo 'burnscape: No space left on device'
cat event >>"$events"
exit 2)");
  Files files = small_case();
  files["event"] = R"({"event":"error","status":2,"message":"{falsch}"})";
  const httplib::Response rejected = post(files);
  EXPECT_EQ(rejected.status, 422);
  EXPECT_EQ(rejected.body, R"({"error":"{falsch}"})");
  files["event"] = R"({"event":"error","status":2,"message":"voll","cause":"disk_full"})";
  EXPECT_EQ(post(files).status, 507);
}

}  // namespace
}  // namespace burnscape::test

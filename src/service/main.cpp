#include <iostream>

#include <CLI/CLI.hpp>

#include "base/errors.hpp"
#include "service/server.hpp"

namespace burnscape {
namespace {

void add_options(CLI::App& app, ServerOptions& options) {
  app.set_version_flag("--version", "burnscape-server " BURNSCAPE_VERSION);
  app.footer("The token comes from BURNSCAPE_TOKEN; without that, one is made and printed.");
  app.option_defaults()->always_capture_default();
  app.add_option("--data", options.data, "The folder of jobs; under SLURM, the nodes must see it")
      ->required()
      ->type_name("DIR");
  app.add_option("--port", options.port, "0 takes any free port")->check(CLI::Range(0, 65535));
  app.add_option("--host", options.host, "The address to listen on");
  app.add_option("--scheduler", options.scheduler, "Where jobs run")
      ->transform(CLI::IsMember({"local", "slurm"}, CLI::ignore_case));
  CLI::Option* flavours =
      app.add_option(
             "--flavours", options.flavours,
             "Under SLURM, a YAML list of the kinds of worker (default: flavours.yaml in the data folder)")
          ->type_name("FILE");
  app.add_option("--workers", options.workers, "Jobs that share this machine at once")
      ->check(CLI::Range(1, 256))
      ->excludes(flavours);
  app.add_option("--max-upload", options.max_upload, "The most that one job's files may hold");
  app.add_option("--max-rate", options.jobs_per_minute, "The most submissions in a minute")
      ->check(CLI::Range(1, 1'000'000));
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  burnscape::ServerOptions options;
  CLI::App app("Runs burnscape's jobs to their deadlines, and serves a web page and an API for them.",
               "burnscape-server");
  burnscape::add_options(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(burnscape::ExitStatus::bad_input);
  }
  burnscape::serve(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "burnscape-server: " << error.what() << '\n';
  const auto* expected = dynamic_cast<const burnscape::ExpectedError*>(&error);
  return static_cast<int>(expected != nullptr ? expected->status() : burnscape::ExitStatus::failed);
}

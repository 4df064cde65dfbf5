#include <fcntl.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>

#include <CLI/CLI.hpp>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "launch/child_process.hpp"
#include "service/api.hpp"
#include "service/dispatcher.hpp"
#include "service/flavour_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

struct ServerOptions {
  std::string data;
  std::string host = "127.0.0.1";
  int port = 8080;
  std::string scheduler = "local";
  std::string flavours;
  int workers = 1;
  std::string max_upload = "20GB";
  IntakeLimits limits;
};

/// The library lets only five connections wait, and a client that finds no room tries again a second later.
struct Listener : httplib::Server {
  void deepen_backlog() { ::listen(svr_sock_, SOMAXCONN); }
};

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
  app.add_option("--max-rate", options.limits.jobs_a_minute, "The most submissions in a minute")
      ->check(CLI::Range(1, 1'000'000));
}

/// Makes the folder private, and this process its only server.
fs::path take_data_folder(const std::string& name) {
  std::error_code error;
  if (fs::create_directories(name, error)) fs::permissions(name, fs::perms::owner_all, error);
  if (error) refuse("--data ", name, " cannot be made (", error.message(), ")");
  umask(S_IRWXG | S_IRWXO);
  const int lock = open((fs::path(name) / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (lock < 0) refuse("--data ", name, " is not a folder that you can write to");
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse("--data ", name, " is in use by another server");
  return fs::canonical(name);
}

/// It is kept, so that pages and scripts work on after a restart.
std::string own_token(const fs::path& data) {
  std::string token;
  if (!(std::ifstream(data / "token") >> token))
    std::ofstream(data / "token") << (token = random_digits(32)) << '\n';
  return token;
}

int bind_port(httplib::Server& server, const ServerOptions& options) {
  // The library's default would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int port = options.port == 0 ? server.bind_to_any_port(options.host) : options.port;
  if (port < 0 || (options.port != 0 && !server.bind_to_port(options.host, port)))
    refuse("cannot listen on ", options.host, " port ", options.port, "; choose another with --port");
  return port;
}

void serve(ServerOptions options) {
  const bool on_slurm = options.scheduler == "slurm";
  if (on_slurm ? options.workers != 1 : !options.flavours.empty())
    refuse("--flavours acts only with --scheduler slurm, and --workers only without it");
  const double upload_bytes = parse_quantity(options.max_upload, Dimension::memory).value_or(0);
  if (upload_bytes < 1 || upload_bytes > 1e15)
    refuse("--max-upload is '", options.max_upload, "'; give a size, as in 20GB");
  options.limits.upload_bytes = static_cast<std::uint64_t>(upload_bytes);
  const fs::path data = take_data_folder(options.data);
  const char* given = std::getenv("BURNSCAPE_TOKEN");
  const bool is_given = given != nullptr && *given != '\0';
  const std::string token = is_given ? given : own_token(data);
  std::vector<std::string> environment = current_environment();
  std::erase_if(environment,
                [](const std::string& variable) { return variable.starts_with("BURNSCAPE_TOKEN="); });
  const std::string program = fs::read_symlink("/proc/self/exe").replace_filename("burnscape");
  if (!fs::exists(program)) refuse(program, " is missing; keep the two programs side by side");

  const std::vector<Flavour> flavours =
      on_slurm
          ? read_flavours(options.flavours.empty() ? (data / "flavours.yaml").string() : options.flavours)
          : std::vector{local_flavour(options.workers)};
  const std::unique_ptr<Scheduler> scheduler =
      on_slurm ? make_slurm_scheduler(environment, flavours) : make_local_scheduler(environment);
  JobBoard board(data, flavours, on_slurm ? Allowance{} : Allowance{.launch_s = 0.5});
  Intake intake(data / "incoming", program, environment, options.limits);
  const ApiContext context{board, intake, token};

  Listener server;
  server.new_task_queue = [] { return new httplib::ThreadPool(96); };
  // A connection that lingered would hold a thread, and what is left of a refused body would be read as a
  // request.
  server.set_keep_alive_max_count(1);
  server.set_read_timeout(30);
  server.set_write_timeout(60);
  // From 0.31 the library has a limit of 100 MB. An upload counts its own bytes against --max-upload.
  server.set_payload_max_length(SIZE_MAX);
  add_routes(server, context);
  const int port = bind_port(server, options);
  server.deepen_backlog();
  const std::jthread dispatcher(run_dispatcher, std::ref(board), std::ref(*scheduler), program);
  std::cout << "Serving at http://" << options.host << ':' << port << '/'
            << (is_given ? "" : "#token=" + token + "\nThe token is " + token) << '\n'
            << std::flush;
  server.listen_after_bind();
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("server"));
  spdlog::set_pattern("%Y-%m-%d %T %v");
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

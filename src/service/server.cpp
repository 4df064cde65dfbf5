#include "service/server.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "launch/child_process.hpp"
#include "service/api.hpp"
#include "service/dispatcher.hpp"
#include "service/flavour_file.hpp"

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// cpp-httplib lets only five connections wait, and a client that finds no room retries a second later.
struct Listener : httplib::Server {
  void deepen_backlog() { ::listen(svr_sock_, SOMAXCONN); }
};

/// Creates the data folder as private, and locks it so that this process is its only server.
fs::path take_data_folder(const std::string& name) {
  std::error_code error;
  if (fs::create_directories(name, error)) fs::permissions(name, fs::perms::owner_all, error);
  if (error) throw InputError(fmt::format("--data {} cannot be made ({})", name, error.message()));
  umask(S_IRWXG | S_IRWXO);
  const int lock = open((fs::path(name) / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (lock < 0) throw InputError("--data " + name + " is not a folder that you can write to");
  if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError("--data " + name + " is in use by another server");
  return fs::canonical(name);
}

/// Returns the token in the data folder, making it the first time, so that clients outlast a restart.
std::string stored_token(const fs::path& data) {
  std::string token;
  if (!(std::ifstream(data / "token") >> token))
    std::ofstream(data / "token") << (token = random_digits(32)) << '\n';
  return token;
}

int bind_port(httplib::Server& server, const ServerOptions& options) {
  // cpp-httplib's default, SO_REUSEPORT, would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int port = options.port == 0 ? server.bind_to_any_port(options.host) : options.port;
  if (port < 0 || (options.port != 0 && !server.bind_to_port(options.host, port)))
    throw InputError(
        fmt::format("cannot listen on {} port {}; choose another with --port", options.host, options.port));
  return port;
}

}  // namespace

void serve(const ServerOptions& options) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("server"));
  spdlog::set_pattern("%Y-%m-%d %T %v");
  const bool on_slurm = options.scheduler == "slurm";
  if (on_slurm ? options.workers != 1 : !options.flavours.empty())
    throw InputError("--flavours acts only with --scheduler slurm, and --workers only without it");
  const double upload_bytes = parse_quantity(options.max_upload, Dimension::memory).value_or(0);
  if (upload_bytes < 1 || upload_bytes > 1e15)
    throw InputError("--max-upload is '" + options.max_upload + "'; give a size, as in 20GB");
  const fs::path data = take_data_folder(options.data);
  const char* given = std::getenv("BURNSCAPE_TOKEN");
  const bool is_given = given != nullptr && *given != '\0';
  const std::string token = is_given ? given : stored_token(data);
  std::vector<std::string> environment = current_environment();
  std::erase_if(environment,
                [](const std::string& variable) { return variable.starts_with("BURNSCAPE_TOKEN="); });
  const std::string program = fs::read_symlink("/proc/self/exe").replace_filename("burnscape");
  if (!fs::exists(program)) throw InputError(program + " is missing; keep the two programs side by side");

  const std::vector<Flavour> flavours =
      on_slurm
          ? read_flavours(options.flavours.empty() ? (data / "flavours.yaml").string() : options.flavours)
          : std::vector{local_flavour(options.workers)};
  const std::unique_ptr<Scheduler> scheduler =
      on_slurm ? make_slurm_scheduler(environment, flavours) : make_local_scheduler(environment);
  JobBoard board(data, flavours, on_slurm ? Allowance{} : Allowance{.launch_s = 0.5});
  Intake intake(data / "incoming", program, environment, options.jobs_per_minute);
  Drafts drafts(data / "drafts");
  const ApiContext context{board, intake, drafts, token, static_cast<std::uint64_t>(upload_bytes)};

  Listener server;
  server.new_task_queue = [] { return new httplib::ThreadPool(96); };
  // An open connection would hold a thread, and the rest of a rejected body would be read as a request.
  server.set_keep_alive_max_count(1);
  server.set_read_timeout(30);
  server.set_write_timeout(60);
  // From 0.31 cpp-httplib has a limit of 100 MB. An upload counts its own bytes against --max-upload.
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

}  // namespace burnscape

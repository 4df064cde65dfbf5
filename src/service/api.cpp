#include "service/api.hpp"

#include <spdlog/spdlog.h>

#include "base/text.hpp"
#include "io/tables/text_file.hpp"
#include "service/assets.hpp"
#include "service/form_routes.hpp"
#include "service/json_text.hpp"
#include "service/result_map.hpp"

namespace burnscape {
namespace {

using httplib::Request;
using Reply = httplib::Response;

constexpr const char* json_type = "application/json";
constexpr const char* bytes_type = "application/octet-stream";
constexpr const char* api_root = "/api/v1";

/// cpp-httplib applies a request's byte ranges to any response, errors too, so handlers must edit them.
httplib::Ranges& ranges_of(const Request& request) { return const_cast<Request&>(request).ranges; }

/// Cuts a request's range to the size of its answer, which cpp-httplib 0.11 does not do. A list of ranges
/// gets the whole answer, as RFC 9110 allows.
void fit_range(const Request& request, Reply& response) {
  httplib::Ranges& ranges = ranges_of(request);
  const auto size = static_cast<ssize_t>(response.content_length_);
  if (ranges.size() != 1 || size == 0) return ranges.clear();
  auto& [first, last] = ranges.front();
  // A range with no first byte counts its bytes from the end.
  if (first < 0) first = std::max<ssize_t>(0, size - std::exchange(last, -1));
  last = last < 0 ? size - 1 : std::min(last, size - 1);
  if (first < size) return;
  response.set_header("Content-Range", fmt::format("bytes */{}", size));
  throw HttpError(416, "the range starts beyond the end, at {} bytes", size);
}

/// A Call is one request. A route's first parameter is a job's id, and its second is an output's name.
struct Call {
  const ApiContext& context;
  const Request& request;
  Reply& response;

  /// Sends text through a content provider, which cpp-httplib does not compress. Compression would take
  /// longer than the rest of the request.
  void send(const std::shared_ptr<const std::string>& text, const char* type = json_type) const {
    if (text->empty()) return response.set_content("", 0, type);
    response.set_content_provider(
        text->size(), type, [text](std::size_t offset, std::size_t length, auto& sink) {
          return offset < text->size() &&
                 sink.write(text->data() + offset, std::min(length, text->size() - offset));
        });
  }
  void send(std::string text, const char* type = json_type) const {
    send(std::make_shared<const std::string>(std::move(text)), type);
  }

  void send_file(const std::filesystem::path& path, const char* type) const {
    auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
    if (!*file) throw HttpError(404, "there is no such file");
    response.set_content_provider(
        std::filesystem::file_size(path), type, [file](std::size_t offset, std::size_t length, auto& sink) {
          std::string piece(std::min<std::size_t>(length, 1 << 18), ' ');
          return file->seekg(static_cast<std::streamoff>(offset)).read(piece.data(), std::ssize(piece)) &&
                 sink.write(piece.data(), piece.size());
        });
  }

  [[nodiscard]] Job job() const { return context.board.find(request.matches[1]); }
  [[nodiscard]] JobFolder folder() const { return context.board.folder_of(job().id); }

  [[nodiscard]] std::filesystem::path output() const {
    const Job owner = job();
    if (std::ranges::count(owner.outputs, request.matches[2].str()) == 0)
      throw HttpError(404, "the job has no such output");
    return context.board.folder_of(owner.id).results() / request.matches[2].str();
  }

  [[nodiscard]] int number(const char* name, int highest, std::optional<int> otherwise = {}) const {
    if (otherwise && !request.has_param(name)) return *otherwise;
    const double value = parse_number(request.get_param_value(name)).value_or(-1);
    if (value < 0 || value > highest || value != std::floor(value))
      throw HttpError(400, "{} must be a whole number from 0 to {}", name, highest);
    return static_cast<int>(value);
  }
  [[nodiscard]] int band() const { return number("band", 65535, 1); }
  [[nodiscard]] Cell cell(int highest) const { return {number("column", highest), number("row", highest)}; }
};

/// A Route is a method and a path below /api/v1, with its handler. openapi.json must list the same routes.
struct Route {
  std::string_view method;
  std::string_view path;
  void (*answer)(const Call&);
};

void send_inputs(const Call& call) {
  nlohmann::json files = nlohmann::json::array();
  for (const auto& [name, bytes] : files_below(call.folder().inputs()))
    files.push_back({{"name", name}, {"bytes", bytes}});
  call.send(json_text(files));
}

void send_input(const Call& call) {
  const std::string name = call.request.get_param_value("path");
  if (!files_below(call.folder().inputs()).contains(name)) throw HttpError(404, "the job has no such input");
  call.send_file(call.folder().inputs() / name, bytes_type);
}

void send_map(const Call& call) {
  const std::string units = call.request.get_param_value("units");
  if (!is_among(units, {"", "metric", "us"})) throw HttpError(400, "units must be metric or us");
  call.send(map_layers(call.job(), call.folder(), units == "us"));
}

void cancel_or_remove(const Call& call) {
  // A draft may be all that still holds the job's files.
  if (is_disk_full(call.folder().path)) call.context.drafts.trim(0);
  call.send(public_json(call.context.board.cancel_or_remove(call.request.matches[1])));
}

constexpr std::array<Route, 15> routes{{
    {"GET", "/jobs",
     [](const Call& call) {
       call.send(call.context.board.list(call.number("limit", INT32_MAX, INT32_MAX)));
     }},
    {"GET", "/jobs/{id}", [](const Call& call) { call.send(public_json(call.job())); }},
    {"DELETE", "/jobs/{id}", cancel_or_remove},
    {"POST", "/jobs/{id}/cancel",
     [](const Call& call) { call.send(public_json(call.context.board.cancel(call.request.matches[1]))); }},
    {"GET", "/jobs/{id}/inputs", send_inputs},
    {"GET", "/jobs/{id}/input", send_input},
    {"GET", "/jobs/{id}/log",
     [](const Call& call) { call.send(tail_of(call.folder().log()), "text/plain; charset=utf-8"); }},
    {"GET", "/jobs/{id}/files/{name}",
     [](const Call& call) {
       const std::filesystem::path path = call.output();
       call.send_file(path, bytes_type);
       call.response.set_header("Content-Disposition",
                                fmt::format("attachment; filename={:?}", path.filename().string()));
     }},
    {"GET", "/jobs/{id}/map", send_map},
    {"GET", "/jobs/{id}/map/ground.png",
     [](const Call& call) { call.send_file(call.folder().path / "ground.png", "image/png"); }},
    {"GET", "/jobs/{id}/map/{name}/tile",
     [](const Call& call) {
       call.send(map_tile(call.output(), call.band(), call.number("level", 30), call.cell(4'000'000)),
                 bytes_type);
     }},
    {"GET", "/jobs/{id}/map/{name}/value",
     [](const Call& call) { call.send(map_value(call.output(), call.band(), call.cell(1'000'000'000))); }},
    {"GET", "/jobs/{id}/map/{name}/shapes", [](const Call& call) { call.send(map_shapes(call.output())); }},
    {"GET", "/workers", [](const Call& call) { call.send(call.context.board.workers()); }},
    {"GET", "/openapi.json", [](const Call& call) { call.send(std::string(assets().at("openapi.json"))); }},
}};

void take_form(const FormRoute& route, const Call& call, const httplib::ContentReader& read) {
  const auto& [context, request, response] = call;
  ranges_of(request).clear();
  if (!request.is_multipart_form_data())
    throw HttpError(415, "send a multipart form, with `files` and `{}`", route.fields.front());
  Upload upload(context.intake.admit(route.path == "/jobs"), context.max_upload_bytes, route.fields);
  upload.finish(read([&](const auto& part) { return upload.begin_part(part.name, part.filename); },
                     [&](const char* bytes, std::size_t size) { return upload.add({bytes, size}); }));
  const FormAnswer answer = route.answer(context, upload);
  call.send(answer.json);
  response.status = answer.status;
  if (!answer.job.empty()) response.set_header("Location", fmt::format("{}/jobs/{}", api_root, answer.job));
}

/// Compares in constant time, so that the time taken does not reveal how much of a guess is right.
bool is_same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t index = 0; index < given.size(); ++index)
    difference |= static_cast<unsigned char>(given[index] ^ secret[index % secret.size()]);
  return difference == 0;
}

/// Rejects a request for its path, token, method or length, before its body is read.
void check_headers(const ApiContext& context, const Request& request) {
  const std::string credentials = request.get_header_value("Authorization");
  if (request.path.size() > 400) throw HttpError(414, "the path is too long");
  if (request.path.starts_with("/api") && !(lower_case(credentials).starts_with("bearer ") &&
                                            is_same_secret(credentials.substr(7), context.token)))
    throw HttpError(401, "send the server's token, as `Authorization: Bearer TOKEN`");
  const double length = parse_number(request.get_header_value("Content-Length")).value_or(0);
  const bool is_post = request.method == "POST";
  if (is_post && std::ranges::any_of(form_routes(), [&](const FormRoute& route) {
        return request.path == api_root + route.path;
      })) {
    if (length > static_cast<double>(context.max_upload_bytes)) throw too_large(context.max_upload_bytes);
    if (request.has_header("Content-Encoding"))
      throw HttpError(415, "send the form without Content-Encoding");
  } else if (request.method != "GET" && request.method != "HEAD" && request.method != "DELETE" &&
             !(is_post && request.path.ends_with("/cancel"))) {
    throw HttpError(405, "that method is not allowed here");
  } else if (length != 0 || request.has_header("Transfer-Encoding")) {
    throw HttpError(413, "that request takes no body");
  }
}

void send_asset(const Call& call) {
  static const std::map<std::string, const char*> types{
      {".html", "text/html; charset=utf-8"}, {".js", "text/javascript"}, {".css", "text/css"}};
  const std::string name = call.request.path == "/" ? "index.html" : call.request.path.substr(1);
  const auto found = assets().find(name);
  if (found == assets().end() || name == "openapi.json") throw HttpError(404, "there is no such route");
  const auto type = types.find(std::filesystem::path(name).extension());
  call.send(std::string(found->second), type != types.end() ? type->second : bytes_type);
}

HttpError http_error_of(const Request& request, std::exception_ptr failure) try {
  std::rethrow_exception(std::move(failure));
} catch (const HttpError& error) {
  return error;
} catch (const std::exception& error) {
  const auto* file_error = dynamic_cast<const std::filesystem::filesystem_error*>(&error);
  if (file_error != nullptr && file_error->code() == std::errc::no_space_on_device)
    return cannot_store(ENOSPC);
  spdlog::error("{} {}: {}", request.method, json_text(request.path), error.what());
  return HttpError(500, "the server failed; see its log");
}

void send_failure(const Request& request, Reply& response, std::exception_ptr failure) {
  ranges_of(request).clear();
  response.content_length_ = 0;
  response.content_provider_ = nullptr;
  response.headers.erase("Content-Disposition");
  const HttpError error = http_error_of(request, std::move(failure));
  response.status = error.status;
  if (error.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  if (error.status == 429) response.set_header("Retry-After", "30");
  response.set_content(json_text({{"error", error.what()}}), json_type);
}

}  // namespace

void add_routes(httplib::Server& server, const ApiContext& context) {
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"},
       {"Referrer-Policy", "no-referrer"}});
  server.set_exception_handler(send_failure);
  server.set_pre_routing_handler([&context](const Request& request, Reply& /*response*/) {
    check_headers(context, request);
    return httplib::Server::HandlerResponse::Unhandled;
  });
  for (const FormRoute& route : form_routes())
    server.Post(api_root + route.path, [&context, &route](const Request& request, Reply& response,
                                                          const httplib::ContentReader& read) {
      take_form(route, {context, request, response}, read);
    });
  const auto handler_of = [&context](void (*answer)(const Call&)) -> httplib::Server::Handler {
    return [&context, answer](const Request& request, Reply& response) {
      answer({context, request, response});
      fit_range(request, response);
    };
  };
  for (const auto& [method, path, answer] : routes) {
    const std::string pattern =
        api_root + fmt::format(fmt::runtime(path), fmt::arg("id", "([^/]+)"), fmt::arg("name", "([^/]+)"));
    if (method == "GET") server.Get(pattern, handler_of(answer));
    if (method == "DELETE") server.Delete(pattern, handler_of(answer));
    // With a handler that takes no reader, cpp-httplib would wait for a body that `curl -X POST` never sends.
    if (method == "POST")
      server.Post(pattern, [handler = handler_of(answer)](const Request& request, Reply& response,
                                                          const httplib::ContentReader& /*read*/) {
        handler(request, response);
      });
  }
  server.Get("/.*", handler_of(send_asset));
}

std::vector<std::string> api_routes() {
  std::vector<std::string> names;
  for (const FormRoute& route : form_routes()) names.push_back("POST " + route.path);
  for (const Route& route : routes) names.push_back(fmt::format("{} {}", route.method, route.path));
  return names;
}

}  // namespace burnscape

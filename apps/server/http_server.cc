// Boost.Beast takes a long time to compile, so this is the only file that includes it.
#include "server/http_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/ip/host_name.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <functional>
#include <list>
#include <thread>

#include "base/text.h"
#include "server/guard.h"
#include "server/request_queue.h"
#include "server/request_target.h"

namespace covey::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Message = http::request<http::string_body>;

/// How long a page may take to send a request's headers, and then its body; to take in the next piece of an answer;
/// and to stop sending after a refusal.
constexpr std::chrono::seconds time_to_ask{10}, time_to_take_in{10}, time_to_fall_silent{2};

HttpRequest request_of(const Message& message) {
  const auto header = [&](const char* name) { return std::string(message[name]); };
  HttpRequest request{.method = std::string(message.method_string()),
                      .host = header("Host"),
                      .origin = header("Origin"),
                      .fetch_site = header("Sec-Fetch-Site"),
                      .token = header("X-Covey-Token")};
  read_target(std::string(message.target()), request);
  return request;
}

/// The refusal of a request that the parser gave up on.
HttpResponse refusal_of(error_code error) {
  if (error == http::error::body_limit) {
    return HttpResponse::refusal(413,
                                 fmt::format("a request may have up to {} MiB", HttpServer::most_body_bytes >> 20));
  }
  if (error == http::error::header_limit || error == http::error::buffer_overflow) {
    return HttpResponse::refusal(431,
                                 fmt::format("headers may have up to {} KiB", HttpServer::most_header_bytes >> 10));
  }
  return HttpResponse::refusal(400, "this is not a whole HTTP request");
}

/// Each connection takes a file descriptor, and the usual soft limit on those is too low for a large class.
std::size_t room_for_connections() {
  constexpr rlim_t for_other_uses = 32;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlim_t wanted = std::min<rlim_t>(files.rlim_max, HttpServer::most_connections + for_other_uses);
  files.rlim_cur = std::max(files.rlim_cur, wanted);
  setrlimit(RLIMIT_NOFILE, &files);
  return std::max(wanted, 2 * for_other_uses) - for_other_uses;
}

class Connection;

/// What all connections share. Only the network's thread touches it.
struct Service {
  Service(Site& site, std::string html, Guard checks)
      : page(HttpResponse::of("text/html; charset=utf-8", std::move(html))), guard(std::move(checks)), queue(site) {}

  HttpResponse page;
  Guard guard;
  /// The open connections, by whether their last request had the token. The one that asked longest ago is first.
  std::list<Connection*> watchers, teachers;
  asio::io_context network{1};
  // Last, since its threads post to the network.
  RequestQueue queue;
};

/// Reads a request, writes its answer, and begins again. It lives for as long as some operation on it is under way.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Service& service, tcp::socket socket)
      : service_(service),
        socket_(std::move(socket)),
        timer_(service.network),
        list_(&service.watchers),
        entry_(list_->insert(list_->end(), this)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(); }

  void read_headers() {
    parser_.emplace();
    parser_->header_limit(HttpServer::most_header_bytes);
    parser_->body_limit(HttpServer::most_body_bytes);
    close_after(time_to_ask);
    http::async_read_header(socket_, input_, *parser_, then(&Connection::check_headers));
  }

  void close() {
    error_code ignored;
    socket_.close(ignored);
    if (list_ != nullptr) std::exchange(list_, nullptr)->erase(entry_);
  }

 private:
  using Stage = void (Connection::*)(error_code, std::size_t);

  /// One type of handler for every operation keeps the compile time down.
  struct Handler {
    std::shared_ptr<Connection> connection;
    Stage stage;

    void operator()(error_code error, std::size_t bytes) const {
      if (connection->socket_.is_open()) std::invoke(stage, *connection, error, bytes);
    }
  };

  Handler then(Stage stage) { return {shared_from_this(), stage}; }

  void close_after(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  /// Refuses what it must before any body is read, so that only the teacher can make the server hold one.
  void check_headers(error_code error, std::size_t /*bytes*/) {
    if (error) return parser_->got_some() ? refuse(refusal_of(error)) : close();
    request_ = request_of(parser_->get());
    std::list<Connection*>& list = service_.guard.has_token(request_) ? service_.teachers : service_.watchers;
    list.splice(list.end(), *std::exchange(list_, &list), entry_);

    if (const std::optional<HttpResponse> refusal = service_.guard.check(request_)) return refuse(*refusal);
    const bool posted = request_.method == "POST";
    const Message& message = parser_->get();
    if (message.count("Transfer-Encoding") + message.count("Content-Encoding") > 0 || parser_->is_done() == posted) {
      return refuse(
          HttpResponse::refusal(411, "only a POST has a body, which must be plain and have a Content-Length"));
    }
    if (!posted) return request_.path == "/" ? answer(service_.page) : ask_site();
    if (request_.path != "/api/command") return refuse(HttpResponse::not_found());
    if (message["Expect"] == "100-continue") return send({.status = 100}, true, &Connection::read_body);
    read_body();
  }

  void read_body() {
    close_after(time_to_ask);
    http::async_read(socket_, input_, *parser_, then(&Connection::take_body));
  }

  void take_body(error_code error, std::size_t /*bytes*/) {
    if (error) return refuse(refusal_of(error));
    request_.body = std::move(parser_->get().body());
    ask_site();
  }

  void ask_site() {
    // A step of a large model may take any time.
    timer_.cancel();
    auto reply = [self = shared_from_this()](const HttpResponse& response) mutable {
      asio::io_context& network = self->service_.network;
      // Moved, so that the connection is never destroyed on the queue's thread.
      asio::post(network, [self = std::move(self), response] { self->answer(response); });
    };
    service_.queue.submit(std::move(request_), list_ == &service_.teachers, std::move(reply));
  }

  void answer(const HttpResponse& response) {
    const bool stays_open = parser_->keep_alive();
    send(response, stays_open, stays_open ? &Connection::read_headers : &Connection::hang_up);
  }

  void refuse(const HttpResponse& response) { send(response, false, &Connection::hang_up); }

  void send(const HttpResponse& response, bool stays_open, void (Connection::*afterwards)()) {
    afterwards_ = afterwards;
    body_ = response.body;
    output_ = {};
    output_.result(response.status);
    output_.keep_alive(stays_open);
    output_.set("Cache-Control", "no-store");
    output_.set("Content-Security-Policy", "frame-ancestors 'none'");
    output_.set("Cross-Origin-Resource-Policy", "same-origin");
    output_.set("Referrer-Policy", "same-origin");
    output_.set("X-Content-Type-Options", "nosniff");
    if (body_) {
      output_.set("Content-Type", response.type);
      output_.body() = {body_->data(), body_->size()};
    }
    output_.prepare_payload();
    serializer_.emplace(output_);
    write_more({}, 0);
  }

  void write_more(error_code error, std::size_t /*bytes*/) {
    if (error) return;
    if (serializer_->is_done()) {
      body_.reset();
      return std::invoke(afterwards_, this);
    }
    close_after(time_to_take_in);
    http::async_write_some(socket_, *serializer_, then(&Connection::write_more));
  }

  /// Closing with input unread would reset the connection, and the reason for a refusal might never be read.
  void hang_up() {
    error_code error;
    socket_.shutdown(tcp::socket::shutdown_send, error);
    close_after(time_to_fall_silent);
    input_.clear();
    discard_more(error, 0);
  }

  void discard_more(error_code error, std::size_t bytes) {
    discarded_ += bytes;
    if (error || discarded_ > 4 * HttpServer::most_body_bytes) return;
    socket_.async_read_some(input_.prepare(input_.max_size()), then(&Connection::discard_more));
  }

  Service& service_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  /// Where it stands in the service; null once it is closed.
  std::list<Connection*>* list_;
  std::list<Connection*>::iterator entry_;

  boost::beast::flat_buffer input_{HttpServer::most_header_bytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  HttpRequest request_;
  std::size_t discarded_ = 0;

  /// The output points into this, so that a frame is not copied for each page.
  std::shared_ptr<const std::string> body_;
  http::response<http::span_body<const char>> output_;
  std::optional<http::response_serializer<http::span_body<const char>>> serializer_;
  void (Connection::*afterwards_)() = nullptr;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(Site& site, std::string page, Guard guard) : service_(site, std::move(page), std::move(guard)) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    service_.network.stop();
    if (thread_.joinable()) thread_.join();
  }

  /// Returns the port. Throws `InputError`.
  int start(const std::string& host, int port) {
    error_code error;
    for (const auto& found : tcp::resolver(service_.network).resolve(host, std::to_string(port), {}, error)) {
      error = listen_at(found.endpoint());
      if (!error || error == asio::error::address_in_use) break;
    }
    if (error == asio::error::address_in_use) {
      throw InputError(
          fmt::format("port {} is already in use. Choose another, or leave out --port to take any free one.", port));
    }
    if (error) {
      throw InputError(fmt::format("cannot listen on {} port {}: {}", detail::printable(host), port,
                                   error == asio::error::access_denied ? "ports below 1024 need special rights"
                                                                       : "this machine has no such address"));
    }
    port = acceptor_.local_endpoint().port();
    accept();
    thread_ = std::thread([this] { service_.network.run(); });
    return port;
  }

 private:
  error_code listen_at(const tcp::endpoint& endpoint) {
    try {
      acceptor_ = tcp::acceptor(service_.network, endpoint.protocol());
      // The browser that `covey view` starts must not inherit the port.
      fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false));
      acceptor_.bind(endpoint);
      acceptor_.listen();
      return {};
    } catch (const boost::system::system_error& error) {
      return error.code();
    }
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      // Turning newcomers away would lock the teacher out, so the watcher that asked longest ago makes room.
      const bool full =
          error == asio::error::no_descriptors || service_.watchers.size() + service_.teachers.size() >= room_;
      if (full && !service_.watchers.empty()) service_.watchers.front()->close();
      if (!error) {
        socket.set_option(tcp::no_delay(true), error);
        std::make_shared<Connection>(service_, std::move(socket))->read_headers();
      }
      accept();
    });
  }

  Service service_;
  std::size_t room_ = room_for_connections();
  tcp::acceptor acceptor_{service_.network};
  std::thread thread_;
};

HttpServer::HttpServer(Site& site, std::string page, const std::string& host, int port) : token_(new_token()) {
  const bool everywhere = host == "0.0.0.0" || host == "::";
  std::vector<std::string> names{host};
  if (everywhere) names = {asio::ip::host_name(), asio::ip::host_name() + ".local"};
  listener_ = std::make_unique<Listener>(site, std::move(page), Guard(token_, names));
  const std::string name = everywhere ? "127.0.0.1" : host.find(':') != std::string::npos ? '[' + host + ']' : host;
  address_ = fmt::format("http://{}:{}/", name, listener_->start(host, port));
}

HttpServer::~HttpServer() = default;

}  // namespace covey::server

#include "server/site.h"

#include <charconv>

#include "server/reports.h"

namespace covey::server {

std::string HttpRequest::text(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? std::string() : found->second;
}

std::optional<std::int64_t> HttpRequest::whole(const std::string& name) const {
  if (!query.contains(name)) return {};
  const std::string& digits = query.at(name);
  std::int64_t number = -1;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, number).ptr != end || number < 0) {
    throw InputError("'" + name + "' must be a whole number");
  }
  return number;
}

HttpResponse HttpResponse::of(std::string type, std::string body) {
  return {.type = std::move(type), .body = std::make_shared<const std::string>(std::move(body))};
}

HttpResponse HttpResponse::refusal(int status, const std::string& message) {
  HttpResponse response = json(problem_report(InputError(message)));
  response.status = status;
  return response;
}

void Site::on_change(std::function<void()> listener) {
  const std::lock_guard lock(listener_mutex_);
  listener_ = std::move(listener);
}

void Site::announce_change() {
  const std::lock_guard lock(listener_mutex_);
  if (listener_) listener_();
}

HttpResponse Site::answer(const HttpRequest& request) {
  try {
    return route(request);
  } catch (const InputError& error) {
    HttpResponse response = HttpResponse::json(problem_report(error));
    response.status = 400;
    return response;
  } catch (const Error& error) {
    return HttpResponse::refusal(409, error.what());
  }
}

}  // namespace covey::server

#include "server/request_queue.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <future>
#include <latch>
#include <stdexcept>

#include "server/request_target.h"

namespace covey::server {
namespace {

/// Answers with the path. `/held` waits until it is let go, and `/next` has nothing new until then.
class HeldSite : public Site {
 public:
  std::latch all_threads_held{RequestQueue::threads_in_a_lane}, let_go{1};
  std::atomic<int> polls = 0;

 private:
  Response route(const Request& request) override {
    if (request.path == "/broken") throw std::runtime_error("broken");
    if (request.path == "/next" && !let_go.try_wait()) {
      ++polls;
      return {.status = 204};
    }
    if (request.path == "/held") {
      all_threads_held.count_down();
      let_go.wait();
    }
    return Response::json(request.path + request.text("n"));
  }
};

class Queue : public testing::Test {
 protected:
  std::future<Response> ask(const std::string& target, bool from_teacher = false, const char* method = "GET") {
    Request request{.method = method};
    read_target(target, request);
    const auto promise = std::make_shared<std::promise<Response>>();
    queue_.submit(request, from_teacher, [promise](const Response& response) { promise->set_value(response); });
    return promise->get_future();
  }

  void hold_all_threads(bool of_teacher) {
    for (int n = 0; n < RequestQueue::threads_in_a_lane; ++n) ask("/held?n=" + std::to_string(n), of_teacher);
    site_.all_threads_held.wait();
  }

  HeldSite site_;
  RequestQueue queue_{site_, std::chrono::hours(1)};
};

TEST_F(Queue, ServesTheTeacherWhileEveryWatcherWaits) {
  hold_all_threads(false);
  const std::future<Response> watcher = ask("/world");
  EXPECT_EQ(*ask("/world", true).get().body, "/world");
  EXPECT_EQ(watcher.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  site_.let_go.count_down();
}

TEST_F(Queue, ServesWatchersWhileTheTeacherWaits) {
  hold_all_threads(true);
  EXPECT_EQ(*ask("/world").get().body, "/world");
  site_.let_go.count_down();
}

TEST_F(Queue, WatchersWhoAskTheSameShareOneAnswer) {
  hold_all_threads(false);
  std::vector<std::future<Response>> replies;
  for (int watcher = 0; watcher < 300; ++watcher) replies.push_back(ask(watcher % 2 == 0 ? "/a?n=0" : "/a?n=1"));
  site_.let_go.count_down();
  const std::array first{replies[0].get().body, replies[1].get().body};
  EXPECT_EQ(*first[0] + *first[1], "/a0/a1");
  for (int watcher = 2; watcher < 300; ++watcher) EXPECT_EQ(replies[watcher].get().body, first.at(watcher % 2));
}

TEST_F(Queue, EachCommandIsObeyed) {
  hold_all_threads(true);
  std::future<Response> first = ask("/step", true, "POST"), second = ask("/step", true, "POST");
  site_.let_go.count_down();
  EXPECT_NE(first.get().body, second.get().body);
}

TEST_F(Queue, LongPollsHoldNoThread) {
  std::vector<std::future<Response>> replies;
  for (int n = 0; n < 50; ++n) replies.push_back(ask("/next?n=" + std::to_string(n)));
  // Requests are begun in order, so by this answer each of those has been.
  EXPECT_EQ(*ask("/world").get().body, "/world");
  EXPECT_GE(site_.polls, 50 - RequestQueue::threads_in_a_lane);
  site_.let_go.count_down();
  for (int n = 0; n < 50; ++n) EXPECT_EQ(*replies[n].get().body, "/next" + std::to_string(n));
}

TEST_F(Queue, AnyFailureOfTheSiteIsAnAnswer) { EXPECT_EQ(ask("/broken").get().status, 500); }

TEST(RequestTarget, IsSplitBeforeItIsDecoded) {
  Request request;
  read_target("/a%3Fb+c?kinds=ate%2csaid&text=x+y%26z=%&flag&&kinds=second&odd=%-1%4#rest", request);
  EXPECT_EQ(request.path, "/a?b+c");
  const std::map<std::string, std::string> query{
      {"kinds", "ate,said"}, {"text", "x y&z=%"}, {"flag", ""}, {"odd", "%-1%4"}};
  EXPECT_EQ(request.query, query);
}

}  // namespace
}  // namespace covey::server

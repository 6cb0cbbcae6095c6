#include "server/request_queue.h"

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <future>
#include <latch>
#include <stdexcept>

#include "server/live_site.h"
#include "server/request_target.h"

namespace covey::server {
namespace {

/// Answers with the path. `/held` waits until it is let go, and `/next` has nothing new until then.
class HeldSite : public Site {
 public:
  std::latch all_threads_held{RequestQueue::threads_in_a_pool}, let_go{1};
  std::atomic<int> polls = 0;
  using Site::announce_change;

 private:
  HttpResponse route(const HttpRequest& request) override {
    if (request.path == "/broken") throw std::runtime_error("broken");
    if (request.path == "/next" && !let_go.try_wait()) {
      ++polls;
      polls.notify_all();
      return {.status = 204};
    }
    if (request.path == "/changes-meanwhile" && ++polls == 1) {
      announce_change();
      return {.status = 204};
    }
    if (request.path == "/held") {
      all_threads_held.count_down();
      let_go.wait();
    }
    return HttpResponse::json(request.path + request.text("n"));
  }
};

class Queue : public testing::Test {
 protected:
  std::future<HttpResponse> ask(const std::string& target, bool from_teacher = false, const char* method = "GET") {
    HttpRequest request{.method = method};
    read_target(target, request);
    const auto promise = std::make_shared<std::promise<HttpResponse>>();
    queue_.submit(request, from_teacher, [promise](const HttpResponse& response) { promise->set_value(response); });
    return promise->get_future();
  }

  void hold_all_threads(bool of_teacher) {
    for (int n = 0; n < RequestQueue::threads_in_a_pool; ++n) ask("/held?n=" + std::to_string(n), of_teacher);
    site_.all_threads_held.wait();
  }

  HeldSite site_;
  RequestQueue queue_{site_, std::chrono::hours(1)};
};

TEST_F(Queue, ServesTheTeacherWhileEveryWatcherWaits) {
  hold_all_threads(false);
  const std::future<HttpResponse> watcher = ask("/world");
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
  std::vector<std::future<HttpResponse>> replies;
  for (int watcher = 0; watcher < 300; ++watcher) replies.push_back(ask(watcher % 2 == 0 ? "/a?n=0" : "/a?n=1"));
  site_.let_go.count_down();
  const std::array first{replies[0].get().body, replies[1].get().body};
  EXPECT_EQ(*first[0] + *first[1], "/a0/a1");
  for (int watcher = 2; watcher < 300; ++watcher) EXPECT_EQ(replies[watcher].get().body, first.at(watcher % 2));
}

TEST_F(Queue, EachCommandIsObeyed) {
  hold_all_threads(true);
  std::future<HttpResponse> first = ask("/step", true, "POST"), second = ask("/step", true, "POST");
  site_.let_go.count_down();
  EXPECT_NE(first.get().body, second.get().body);
}

TEST_F(Queue, LongPollsHoldNoThread) {
  std::vector<std::future<HttpResponse>> replies;
  for (int n = 0; n < 50; ++n) replies.push_back(ask("/next?n=" + std::to_string(n)));
  // Requests are begun in order, so by this answer each of those has been.
  EXPECT_EQ(*ask("/world").get().body, "/world");
  EXPECT_GE(site_.polls, 50 - RequestQueue::threads_in_a_pool);
  site_.let_go.count_down();
  site_.announce_change();
  for (int n = 0; n < 50; ++n) EXPECT_EQ(*replies[n].get().body, "/next" + std::to_string(n));
}

TEST_F(Queue, ALongPollIsPutAgainOnlyAfterAChange) {
  std::future<HttpResponse> reply = ask("/next");
  site_.polls.wait(0);
  EXPECT_EQ(reply.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
  EXPECT_EQ(site_.polls, 1);
  site_.let_go.count_down();
  site_.announce_change();
  EXPECT_EQ(*reply.get().body, "/next");
}

TEST_F(Queue, AChangeWhileTheSiteAnswersIsNotMissed) { EXPECT_EQ(ask("/changes-meanwhile").get().status, 200); }

TEST(LongPoll, EndsWithNothingNewWhenPatienceRunsOut) {
  HeldSite site;
  std::promise<int> status;
  RequestQueue queue(site, std::chrono::milliseconds(10));
  queue.submit({.method = "GET", .path = "/next"}, false,
               [&](const HttpResponse& reply) { status.set_value(reply.status); });
  EXPECT_EQ(status.get_future().get(), 204);
  EXPECT_LE(site.polls, 2);
}

TEST(LongPoll, EndsWhenALiveRunTakesAStep) {
  LiveSite site({.scenario = Scenario::from_text("species.dot.count = 1")});
  std::promise<int> status;
  RequestQueue queue(site, std::chrono::hours(1));
  // The first state of a session has the serial 1.
  queue.submit({.method = "GET", .path = "/api/frame", .query = {{"after", "1"}}}, false,
               [&](const HttpResponse& reply) { status.set_value(reply.status); });
  std::future<int> reply = status.get_future();
  ASSERT_EQ(reply.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  site.start();
  EXPECT_EQ(reply.get(), 200);
}

TEST_F(Queue, AnyFailureOfTheSiteIsAnAnswer) { EXPECT_EQ(ask("/broken").get().status, 500); }

TEST(RequestTarget, IsSplitBeforeItIsDecoded) {
  HttpRequest request;
  read_target("/a%3Fb+c?kinds=ate%2csaid&text=x+y%26z=%&flag&&kinds=second&odd=%-1%4#rest", request);
  EXPECT_EQ(request.path, "/a?b+c");
  const std::map<std::string, std::string> query{
      {"kinds", "ate,said"}, {"text", "x y&z=%"}, {"flag", ""}, {"odd", "%-1%4"}};
  EXPECT_EQ(request.query, query);
}

}  // namespace
}  // namespace covey::server

#include "server/frame_share.h"

#include <thread>

#include "render/page_data.h"
#include "server/reports.h"

namespace covey::server {

using namespace std::chrono_literals;

std::shared_ptr<const std::string> FrameShare::frame(const Contents& contents, std::optional<std::int64_t> seen) {
  const Clock::time_point asked = Clock::now();
  const std::lock_guard lock(mutex_);
  const bool recent = seen && serial_ > *seen && made_ > asked - 12ms;
  if (contents != contents_ || !(recent || serial_ == session_.serial())) make(contents);
  return latest_;
}

void FrameShare::make(const Contents& contents) {
  // Where this thread also does the stepping, a wait would give the engine no time.
  if (session_.has_thread()) std::this_thread::sleep_until(next_allowed_);
  std::string status;
  {
    const SessionThread::Lock session = session_.lock();
    const Clock::time_point start = Clock::now();
    detail::FrameChoice choice{session->scene().has_field(contents.field) ? contents.field : "", contents.cells};
    std::optional<InputError> look_fault;
    try {
      raw_.copy(session->simulation(), choice, Order::any);
    } catch (const InputError& error) {
      // A look that fails must not cost the page its picture.
      look_fault = error;
      choice.with_looks = false;
      raw_.copy(session->simulation(), choice, Order::any);
    }
    status = status_report(*session, contents.inspected, look_fault);
    serial_ = session->status().serial;
    contents_ = contents;
    made_ = Clock::now();
    next_allowed_ = session->status().playing ? made_ + 5 * (made_ - start) : made_;
  }
  raw_.pack(packed_);
  std::string bytes;
  bytes.reserve(latest_ ? latest_->size() + 1024 : 0);
  detail::append_frame(bytes, packed_, status);
  latest_ = std::make_shared<const std::string>(std::move(bytes));
}

}  // namespace covey::server

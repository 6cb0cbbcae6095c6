#pragma once

#include <string>

#include "render/playback.h"
#include "server/session.h"

// The JSON texts that viewer/src/protocol.ts declares.
namespace covey::server {

std::string problem_report(const InputError& error);
std::string world_report(const Session& session);
std::string recording_report(const detail::Playback& playback);
/// With an inspection of the agent, if it is alive.
std::string status_report(const Session& session, Id inspected, const std::optional<InputError>& look_fault = {});
std::string hash_report(const Session& session);
std::string series_report(const detail::Series& series);
/// The last `most` events. `kinds` are names with commas between them.
std::string events_report(const Session& session, const std::string& kinds, std::size_t most);

}  // namespace covey::server

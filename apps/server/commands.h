#pragma once

#include <string>

#include "server/session.h"

namespace covey::server {

/// Carries out one of the commands that viewer/src/protocol.ts declares, given as JSON. Returns the ids of any agents
/// that it made, as JSON. Throws `InputError`.
std::string run_command(Session& session, const std::string& command);

}  // namespace covey::server

#include "cli/commands.h"
#include "cli/terminal.h"
#include "server/json_schema.h"

namespace covey::cli {
namespace {

class PrintSchema : public Command {
  Help help() const override {
    return {"schema", "Print a JSON Schema of scenario files, for editors", "covey schema > covey.schema.json"};
  }

  Status run() override {
    print(server::scenario_json_schema());
    return Status::done;
  }
};

}  // namespace

std::unique_ptr<Command> schema_command() { return std::make_unique<PrintSchema>(); }

}  // namespace covey::cli

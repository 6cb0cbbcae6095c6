// Order against noise in Vicsek's model. One of the runs is then done again for its tracks, which are measured as a
// tracker's file would be.
#include <covey/experiment.h>
#include <covey/measure.h>
#include <covey/recording.h>
#include <covey/run_writer.h>

#include <iomanip>
#include <iostream>

namespace {

constexpr int replicates = 4;
constexpr int steps = 200;

void print_mean_orders(const covey::Experiment& experiment) {
  const std::vector<covey::RunResult> results = experiment.run_all();
  const std::size_t order = experiment.value_index("order");
  for (std::int64_t first = 0; first < experiment.size(); first += replicates) {
    double sum = 0;
    for (std::int64_t run = first; run < first + replicates; ++run) {
      if (results[run].ending == covey::Ending::failed) throw covey::RunError(results[run].error);
      sum += results[run].values[order];
    }
    std::cout << "noise " << experiment.planned(first).overrides[0].value << ": order " << sum / replicates << '\n';
  }
}

void write_and_measure(const covey::Scenario& scenario, const covey::PlannedRun& run, const std::string& path) {
  covey::Simulation simulation(scenario.with(run.overrides), {.seed = run.seed});
  covey::write_run(simulation, steps, {.tracks = {path}, .every = 50});

  covey::Recording recording({path}, {.period = simulation.geometry().period()});
  covey::Frame last;
  for (covey::Frame frame; recording.next(frame);) last = frame;
  std::cout << "frame " << last.number << ": polarization " << covey::polarization(last.velocities) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: noise_experiment TRACKS.csv\n";
    return 2;
  }
  std::cout << std::fixed << std::setprecision(3);
  try {
    const covey::Scenario scenario = covey::Scenario::load("vicsek", {{"particles", "100"}, {"side", "5"}});
    std::vector<std::vector<covey::Override>> points;
    for (const char* noise : {"0.5", "2", "6"}) points.push_back({{"noise", noise}});
    const covey::Experiment experiment(scenario, covey::replicate(points, replicates, /*seed=*/1),
                                       {.steps = steps, .average_last = 50});
    print_mean_orders(experiment);
    write_and_measure(scenario, experiment.planned(0), argv[1]);
  } catch (const covey::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

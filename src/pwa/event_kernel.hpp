#pragma once

#include <functional>
#include <memory>

#include "backend/program.hpp"
#include "pwa/model.hpp"
#include "pwa/samples/events.hpp"

namespace ampforge::pwa {

/// Events in one launch: few enough for a CPU's cache, or enough to fill a GPU.
[[nodiscard]] std::size_t events_per_launch(backend::Target target);

/// What each thread launches kernels with.
struct Workspace {
  backend::Queue queue;
  backend::Batch inputs, outputs, table;

  Workspace(backend::Target target, std::size_t input_columns, std::size_t output_columns, std::size_t events,
            std::span<const double> table_values);
  /// Copies `count` events from `first` into `inputs`.
  void load(const Events& events, std::size_t first, std::size_t count);
};

/// Workspaces that are made when a thread first needs one. A GPU has one.
class Workspaces {
 public:
  Workspaces(backend::Target target, std::size_t input_columns, std::size_t output_columns,
             std::size_t events, std::span<const double> table);

  void for_each(std::size_t count, const std::function<void(std::size_t, Workspace&)>& body);

 private:
  backend::Target target_;
  std::function<std::unique_ptr<Workspace>()> make_;
  std::vector<std::unique_ptr<Workspace>> made_;
};

/// Some functions of an event, compiled.
class EventKernel {
 public:
  using Functions = std::function<std::vector<Real>(const Point&)>;

  /// `varying` as in Model::traced_point.
  EventKernel(const Model& model, const Reaction& reaction, backend::Target target,
              const Functions& functions, std::span<const std::size_t> varying = {});

  using Part = std::function<void(std::size_t first, std::size_t count, backend::Batch&)>;

  /// Calls `use(first, count, results)` for each run of `events_per_launch` events, in any order and on any
  /// thread. Throws InputError for an event with a result that is not finite.
  void run(const Events& events, std::span<const double> parameters, const Part& use);
  /// The same for events that `load` puts into the columns of a batch. Returns the first that fails.
  [[nodiscard]] std::optional<std::size_t> run(std::size_t events, const Part& load,
                                               std::span<const double> parameters, const Part& use);
  /// A column for each function.
  [[nodiscard]] std::vector<std::vector<double>> evaluate(const Events& events,
                                                          std::span<const double> parameters = {});

 private:
  const Model& model_;
  const Reaction& reaction_;
  backend::Target target_;
  std::size_t outputs_ = 0;
  std::shared_ptr<const backend::Program> program_;
  std::optional<Workspaces> workspaces_;
};

/// Throws the InputError that says why this event has no finite, or no positive, intensity.
[[noreturn]] void explain_failure(const Model& model, const Reaction& reaction, const Events& events,
                                  std::size_t index);

/// `point` with its momenta in that precision, and with them nearly all that is computed from them.
[[nodiscard]] Point in_precision(Point point, graph::Type precision);

[[nodiscard]] EventKernel intensity_kernel(const Model& model, const Reaction& reaction,
                                           backend::Target target, graph::Type precision = graph::Type::f64);
/// Re and Im of each amplitude.
[[nodiscard]] EventKernel amplitude_kernel(const Model& model, const Reaction& reaction,
                                           backend::Target target, std::span<const std::size_t> varying = {});

}  // namespace ampforge::pwa

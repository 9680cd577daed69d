#include <algorithm>
#include <deque>

#include "graph/schedule.hpp"

namespace ampforge::graph {
namespace {

class UnrolledSchedule final : public Schedule {
 public:
  std::vector<Bundle> add(const Task& task, const TaskBody& body) override {
    TaskInputs inputs{trace_, {}, {task.coefficients.begin(), task.coefficients.end()}};
    for (const Bundle argument : task.arguments) {
      inputs.arguments.push_back(argument == zero_bundle ? nullptr : &bundles_.at(argument));
    }
    std::vector<Bundle> results;
    for (Values& values : body(inputs)) {
      const bool zero = std::ranges::all_of(values, &Real::is_zero);
      results.push_back(zero ? zero_bundle : static_cast<Bundle>(bundles_.size()));
      if (!zero) bundles_.push_back(std::move(values));
    }
    return results;
  }

  Kernel finish() override { return trace_.kernel(); }

 private:
  Trace trace_;
  std::deque<Values> bundles_;
};

}  // namespace

std::unique_ptr<Schedule> unrolled_schedule() { return std::make_unique<UnrolledSchedule>(); }

}  // namespace ampforge::graph

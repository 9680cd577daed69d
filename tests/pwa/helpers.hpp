#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "pwa/amplitudes/classes.hpp"
#include "pwa/event_kernel.hpp"
#include "support/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::pwa {

using ::testing::HasSubstr;
using testing::input_error;

/// Works in a folder of the reference data, since the paths in a configuration count from there.
class InDataFolder {
 public:
  explicit InDataFolder(const std::string& folder = "") {
    std::filesystem::current_path(AMPFORGE_TEST_DATA "/pwa/" + folder);
  }
  InDataFolder(const InDataFolder&) = delete;
  InDataFolder& operator=(const InDataFolder&) = delete;
  ~InDataFolder() { std::filesystem::current_path(previous_); }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
};

inline Model model_of(const std::string& text) {
  return {parse_configuration(text, "test.cfg"), load_classes()};
}

inline std::vector<double> intensities(const Model& model, const Events& events,
                                       backend::Target target = backend::best_cpu_target()) {
  return intensity_kernel(model, model.configuration().reactions[0], target).evaluate(events)[0];
}

inline void expect_close(const std::vector<double>& found, const std::vector<double>& wanted,
                         double relative) {
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    EXPECT_NEAR(found[i], wanted[i], relative * std::abs(wanted[i])) << i;
}

}  // namespace ampforge::pwa

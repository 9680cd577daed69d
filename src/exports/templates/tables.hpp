// The numbers that the kernel reads.
#pragma once

#include <vector>

namespace exported_process {

/// A loop over rows that are independent of each other, and of all steps since the last barrier.
struct Step {
  unsigned routine;
  unsigned first_word;
  unsigned row_words;
  unsigned rows;
  bool barrier_after;
};

std::vector<double> parameter_table();  ///< From the masses, widths and couplings of the param card.
std::vector<double> coefficient_table();
std::vector<unsigned> word_table();  ///< The rows: addresses in scratch memory, and of coefficients.
std::vector<Step> step_table();

}  // namespace exported_process

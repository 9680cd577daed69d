#pragma once

namespace ampforge::cli {

/// Returns the exit status: 0, 2 for bad input, 1 for any other failure, or 128 plus the number of a signal.
int run_application(int argc, char** argv);

}  // namespace ampforge::cli

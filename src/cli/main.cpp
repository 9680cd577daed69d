#include "cli/application.hpp"

int main(int argc, char** argv) { return ampforge::cli::run_application(argc, argv); }

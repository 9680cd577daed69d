#pragma once

#include <filesystem>

namespace ampforge::script {

/// Writes the archive that experiments expect of MadGraph: a gridpack, and a `run.sh NEVENTS SEED` for it.
void write_gridpack_archive(const std::filesystem::path& gridpack, const std::filesystem::path& archive);

}  // namespace ampforge::script

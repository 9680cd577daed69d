#pragma once

#include <filesystem>

#include "pme/system.hpp"

namespace ampforge::pme {

/// The cell (CRYST1) and the charges (ATOM, HETATM) of a PQR file, whose lengths are in angstroms. Words are
/// split at white space. With `exclude_residues`, atoms in a row with the same residue do not interact.
/// Throws InputError with the file's name and the line.
[[nodiscard]] System read_pqr(const std::filesystem::path& path, bool exclude_residues = false);

}  // namespace ampforge::pme

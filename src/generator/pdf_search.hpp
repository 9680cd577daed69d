#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "generator/settings.hpp"

namespace ampforge::generator {

/// One member of an LHAPDF6 set on disk.
struct PdfLocation {
  std::filesystem::path folder;  ///< Named after the set.
  int member = 0;

  bool operator==(const PdfLocation&) const = default;
};

/// Where LHAPDF looks for sets, and last our set-up's folder, so that an official copy wins.
[[nodiscard]] std::vector<std::filesystem::path> pdf_search_path();

/// The member that `pdf_set` or else `lhaid` names. Throws InputError if it is not installed.
[[nodiscard]] PdfLocation find_pdf(const Settings& settings,
                                   std::span<const std::filesystem::path> search_path = pdf_search_path());

/// FOLDER/NAME.info
[[nodiscard]] std::filesystem::path pdf_info_file(const std::filesystem::path& folder);

}  // namespace ampforge::generator

#pragma once

#include <span>
#include <string>
#include <vector>

#include "kinematics/four_vector.hpp"

namespace ampforge::pwa {

/// Events by column: E, px, py and pz [GeV] of each particle in reaction order, then the weight.
struct Events {
  std::vector<std::vector<double>> columns;
  std::string source;  ///< For messages.

  Events() = default;
  Events(std::size_t particles, std::size_t count)
      : columns(4 * particles + 1, std::vector<double>(count, 1)) {}

  [[nodiscard]] std::size_t size() const { return columns.empty() ? 0 : columns[0].size(); }
  [[nodiscard]] std::size_t particles() const { return columns.size() / 4; }
  [[nodiscard]] const std::vector<double>& weights() const { return columns.back(); }
  [[nodiscard]] kinematics::FourVector momentum(std::size_t event, std::size_t particle) const;
  [[nodiscard]] std::vector<kinematics::FourVector> momenta(std::size_t event) const;

  void resize(std::size_t count);
  void append(const Events& more);
  /// The events at these positions, which may repeat.
  [[nodiscard]] Events pick(std::span<const std::size_t> positions) const;
};

/// One event a line, as E px py pz of each particle. Blank lines and lines that start with # are skipped.
[[nodiscard]] Events read_momenta(const std::string& path, std::size_t particles);

}  // namespace ampforge::pwa

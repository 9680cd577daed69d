#pragma once

#include <array>
#include <span>
#include <vector>

#include "pme/cell.hpp"
#include "pme/layout.hpp"

namespace ampforge::pme {

/// An image of an atom, seen from another.
struct Neighbour {
  Vector3 offset;  ///< [nm] From the image to the other atom.
  double distance_squared;
  int atom;
};

/// Finds the images within a range, in a cell of any shape and size, by sorting the atoms into bins.
class NeighbourSearch {
 public:
  /// Throws InputError if the range covers more than `max_images` images of the cell.
  NeighbourSearch(const Cell& cell, std::span<const double> positions, double range);

  /// All images near `atom`, but for itself. They lie in `storage`.
  [[nodiscard]] std::span<Neighbour> near(int atom, std::vector<Neighbour>& storage) const;
  /// The image of `other` that is nearest to `atom`, at whatever distance.
  [[nodiscard]] Neighbour nearest(int atom, int other) const;

  static constexpr double max_images = 1e6;

 private:
  struct Entry {
    Vector3 position;  ///< Within the cell.
    int atom;
  };

  [[nodiscard]] double images_within(double distance) const;
  [[nodiscard]] Vector3 fractional(const Vector3& position) const;
  [[nodiscard]] const Vector3& position(int atom) const { return entries_[entry_of_atom_[atom]].position; }

  Cell cell_;
  Matrix3 reciprocal_;
  Vector3 heights_{};
  double range_;
  Index3 bins_{};
  std::vector<int> starts_;  ///< Of each bin's entries, with z fastest.
  std::vector<Entry> entries_;
  std::vector<int> entry_of_atom_;
};

}  // namespace ampforge::pme

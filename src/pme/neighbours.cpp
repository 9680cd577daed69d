#include "pme/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace ampforge::pme {
namespace {

int floor_to_int(double value) { return static_cast<int>(std::floor(value)); }

/// An index of a periodic row of `count` bins, as the image that it lies in and the bin there.
std::array<int, 2> image_and_bin(int index, int count) {
  const int bin = (index % count + count) % count;
  return {(index - bin) / count, bin};
}

Vector3 minus(const Vector3& a, const Vector3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

}  // namespace

NeighbourSearch::NeighbourSearch(const Cell& cell, std::span<const double> positions, double range)
    : cell_(cell), reciprocal_(cell.reciprocal()), range_(range), entry_of_atom_(positions.size() / 3) {
  const std::size_t count = entry_of_atom_.size();
  for (int axis = 0; axis < 3; ++axis) heights_[axis] = cell.height(axis);
  if (const double images = images_within(range); images > max_images) {
    throw InputError(
        "a cutoff of {:g} nm covers {:.2g} images of the cell, and the limit is {:g}; shorten it or raise "
        "beta",
        range, images, max_images);
  }
  // Bins of a third of the range, but not many more bins than atoms.
  const auto bins_along = [&](int axis, double width) {
    return std::max(1.0, std::floor(heights_[axis] / width));
  };
  double width = range / 3;
  while (bins_along(0, width) * bins_along(1, width) * bins_along(2, width) > static_cast<double>(count + 1))
    width *= 1.2;
  for (int axis = 0; axis < 3; ++axis) bins_[axis] = static_cast<int>(bins_along(axis, width));

  std::vector<Entry> unsorted;
  std::vector<int> bin_of_atom;
  starts_.resize(Box{{}, bins_}.count() + 1);
  for (std::size_t atom = 0; atom < count; ++atom) {
    const Vector3 given{positions[3 * atom], positions[3 * atom + 1], positions[3 * atom + 2]};
    Vector3 image = fractional(given);
    int bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double inside = image[axis] - std::floor(image[axis]);
      image[axis] = std::floor(image[axis]);
      bin = bin * bins_[axis] + std::min(floor_to_int(inside * bins_[axis]), bins_[axis] - 1);
    }
    unsorted.push_back({minus(given, cell.cartesian(image)), static_cast<int>(atom)});
    bin_of_atom.push_back(bin);
    ++starts_[bin + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<int> next = starts_;
  entries_.resize(count);
  for (std::size_t atom = 0; atom < count; ++atom) {
    entry_of_atom_[atom] = next[bin_of_atom[atom]]++;
    entries_[entry_of_atom_[atom]] = unsorted[atom];
  }
}

double NeighbourSearch::images_within(double distance) const {
  double images = 1;
  for (const double height : heights_) images *= 1 + 2 * distance / height;
  return images;
}

Vector3 NeighbourSearch::fractional(const Vector3& position) const {
  return {dot(reciprocal_[0], position), dot(reciprocal_[1], position), dot(reciprocal_[2], position)};
}

std::span<Neighbour> NeighbourSearch::near(int atom, std::vector<Neighbour>& storage) const {
  const Vector3 centre = position(atom);
  const Vector3 place = fractional(centre);
  Index3 low{};
  Index3 high{};
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = floor_to_int((place[axis] - range_ / heights_[axis]) * bins_[axis]);
    high[axis] = floor_to_int((place[axis] + range_ / heights_[axis]) * bins_[axis]) + 1;
  }
  const double range_squared = range_ * range_;
  std::size_t found = 0;
  const auto scan = [&](int first_bin, int end_bin, const Index3& image) {
    const Vector3 origin = minus(centre, cell_.cartesian({1.0 * image[0], 1.0 * image[1], 1.0 * image[2]}));
    const int itself = image == Index3{} ? atom : -1;
    const std::span run(entries_.data() + starts_[first_bin], entries_.data() + starts_[end_bin]);
    if (storage.size() < found + run.size()) storage.resize(2 * (found + run.size()));
    Neighbour* next = storage.data() + found;
    for (const Entry& entry : run) {  // Without a branch, which would be mispredicted.
      const Vector3 offset = minus(origin, entry.position);
      const double distance_squared = dot(offset, offset);
      *next = {offset, distance_squared, entry.atom};
      next += static_cast<int>(distance_squared < range_squared) & static_cast<int>(entry.atom != itself);
    }
    found = next - storage.data();
  };
  for (int x = low[0]; x < high[0]; ++x) {
    const auto [x_image, x_bin] = image_and_bin(x, bins_[0]);
    for (int y = low[1]; y < high[1]; ++y) {
      const auto [y_image, y_bin] = image_and_bin(y, bins_[1]);
      const int row = (x_bin * bins_[1] + y_bin) * bins_[2];
      for (int z = low[2]; z < high[2];) {
        const auto [z_image, z_bin] = image_and_bin(z, bins_[2]);
        const int length = std::min(high[2] - z, bins_[2] - z_bin);
        scan(row + z_bin, row + z_bin + length, {x_image, y_image, z_image});
        z += length;
      }
    }
  }
  return {storage.data(), found};
}

Neighbour NeighbourSearch::nearest(int atom, int other) const {
  const Vector3 direct = minus(position(atom), position(other));
  const Vector3 place = fractional(direct);
  const auto image_at = [&](double x, double y, double z) {
    const Vector3 offset = minus(direct, cell_.cartesian({x, y, z}));
    return Neighbour{offset, dot(offset, offset), other};
  };
  Neighbour best = image_at(std::round(place[0]), std::round(place[1]), std::round(place[2]));
  // In a skewed cell another image may be nearer. It lies within this distance of each pair of faces.
  const double bound = std::sqrt(best.distance_squared);
  const auto first = [&](int axis) { return -floor_to_int(bound / heights_[axis] - place[axis]); };
  const auto last = [&](int axis) { return floor_to_int(bound / heights_[axis] + place[axis]); };
  if (images_within(bound) > max_images) {
    throw InputError("the excluded atoms at indices {} and {} are too far apart for so thin a cell", atom,
                     other);
  }
  for (int x = first(0); x <= last(0); ++x) {
    for (int y = first(1); y <= last(1); ++y) {
      for (int z = first(2); z <= last(2); ++z) {
        const Neighbour image = image_at(x, y, z);
        if (image.distance_squared < best.distance_squared) best = image;
      }
    }
  }
  return best;
}

}  // namespace ampforge::pme

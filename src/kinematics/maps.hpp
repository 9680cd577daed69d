#pragma once

#include "kinematics/four_vector.hpp"

/// Maps from a uniform number to a phase-space variable whose density follows a propagator.
namespace ampforge::kinematics {

struct Mapped {
  Real value;
  Real jacobian;  ///< d value / d uniform
};

/// s in [low, high] [GeV^2] with the density 1 / ((s - mass^2)^2 + (mass width)^2).
[[nodiscard]] Mapped breit_wigner(const Real& uniform, const Real& low, const Real& high,
                                  const Real& mass_squared, const Real& mass_width);

/// s in [low, high] with the density 1 / (v (v + knee)), where v = s - low + offset: a pole at `offset` below
/// the range, which falls as 1 / v up to the knee and as 1 / v^2 beyond it.
[[nodiscard]] Mapped falling(const Real& uniform, const Real& low, const Real& high, const Real& offset,
                             const Real& knee);

/// A parent's two daughters, in the frame that the parent is given in.
struct Splitting {
  FourVector first, second;
  Real weight;  ///< Of the two-body phase space, whose integral is p / (4 pi M).
};

/// What is exchanged between an incoming momentum and the first daughter.
struct Exchange {
  FourVector incoming;  ///< The polar axis. It may be space-like, but must move in the parent's rest frame.
  Real mass_squared;
  Real softening;  ///< [GeV^2], positive. A very large value gives an isotropic decay.
  Real knee;       ///< [GeV^2]
  /// What cuts leave: the least -t [GeV^2], and the least momentum across the axis [GeV].
  Real least_transfer, least_transverse;
};

/// The polar angle is `falling` in v = mass^2 - t + softening, with t = (incoming - first)^2.
[[nodiscard]] Splitting split(const FourVector& parent, const Real& mass, const Real& first_mass,
                              const Real& second_mass, const Exchange& exchange, const Real& polar_uniform,
                              const Real& azimuthal_uniform);

}  // namespace ampforge::kinematics

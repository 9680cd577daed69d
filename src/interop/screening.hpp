#pragma once

// The GPU compiles this file too, from its text and without headers.
#ifdef __CUDACC__
#define AMPFORGE_ON_BOTH __device__
#else
#define AMPFORGE_ON_BOTH
#endif

// NOLINTBEGIN(modernize-avoid-c-arrays)
namespace ampforge::interop {

/// The particles of a kernel, in its order.
struct Legs {
  static constexpr int most = 16;

  int count = 0;
  int incoming = 0;
  int places[most] = {};  ///< Where the caller has each.
  double masses_squared[most] = {};
  double tolerance = 0;  ///< Relative to the total energy.
};

/// Looks at the momenta of an event, or of one event in each lane, as they pass into a batch.
template <class Number>
class Screen {
 public:
  AMPFORGE_ON_BOTH void add(const Legs& legs, int leg, const Number (&p)[4]) {
    const Number shell = p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3] - legs.masses_squared[leg];
    shells_ += shell * shell;
    is_faulty |= p[0] <= 0;
    if (leg >= legs.incoming) {
      balance_[0] -= p[0], balance_[1] -= p[1], balance_[2] -= p[2], balance_[3] -= p[3];
      return;
    }
    balance_[0] += p[0], balance_[1] += p[1], balance_[2] += p[2], balance_[3] += p[3];
    energy_ += p[0];
    is_off_axis |= (p[1] != 0) | (p[2] != 0);
    if (legs.masses_squared[leg] == 0) is_off_axis |= leg == 0 ? p[3] < 0 : p[3] > 0;
  }

  /// After the last leg.
  AMPFORGE_ON_BOTH void finish(const Legs& legs) {
    const Number s = energy_ * energy_;
    const Number imbalance = balance_[0] * balance_[0] + balance_[1] * balance_[1] +
                             balance_[2] * balance_[2] + balance_[3] * balance_[3];
    const Number limit = 2 * legs.tolerance * s;
    is_faulty |= (shells_ + s * imbalance < limit * limit) == 0;
  }

  using Mask = decltype(Number{} < Number{});
  Mask is_faulty{};    ///< Off shell, not conserved, or NaN.
  Mask is_off_axis{};  ///< amplitude::Options::beams_along_z would be wrong.

 private:
  Number shells_{}, energy_{}, balance_[4]{};
};

}  // namespace ampforge::interop
// NOLINTEND(modernize-avoid-c-arrays)

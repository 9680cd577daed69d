#include "amplitude/correlations.hpp"

#include <algorithm>

#include "amplitude/colour_charges.hpp"
#include "amplitude/colour_tasks.hpp"
#include "amplitude/current_tasks.hpp"
#include "core/error.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::amplitude {
namespace {

using graph::Real;

/// The work grows as their square. Five gluons on a quark line have 120, and so have seven alone.
constexpr std::size_t most_correlated_colours = 200;

enum CorrelationTask : std::int64_t { gram_task = 1'000, charges_task, tensor_task };

/// The gluons and photons.
std::vector<int> massless_vectors(const model::Model& model, const process::Recursion& recursion) {
  std::vector<int> vectors;
  for (int leg = 0; leg < std::ssize(recursion.legs); ++leg) {
    const model::Particle& particle = model.particles[recursion.legs[leg].particle];
    if (particle.spin != 3 || particle.mass != model::no_parameter) continue;
    if (recursion.legs[leg].helicities.size() == 1)
      throw InputError("spin correlations need both helicities of particle {} ({})", leg + 1, particle.name);
    vectors.push_back(leg);
  }
  return vectors;
}

/// The two states of each of the `vectors` are then in different blocks.
HelicityBlocks blocks_apart(const model::Model& model, const process::Recursion& recursion,
                            std::span<const int> vectors) {
  for (int size = Strategy{}.block_helicities;; --size) {
    HelicityBlocks blocks(model, recursion.legs, size);
    if (std::ranges::none_of(vectors, [&](int leg) { return blocks.is_blocked(leg); })) return blocks;
  }
}

/// Colour: the Gram matrix Re(A_a A_b*) of the partial amplitudes is summed over helicities once, and each
/// pair of legs is one contraction of it. Spin: colour sums between blocks that differ in one polarisation.
class CorrelationLowering {
 public:
  struct Colours {
    ColourMatrix matrix;
    std::vector<std::array<int, 2>> pairs;
    std::vector<std::vector<double>> charges;  ///< Of each pair.
  };

  CorrelationLowering(const model::Model& model, const process::Recursion& recursion, const Plan& plan,
                      const Colours& colours, bool t_channel_widths, bool tabled)
      : model_(model),
        recursion_(recursion),
        plan_(plan),
        colours_(colours),
        size_(plan.amplitude().basis.vectors().size()),
        options_{.beams_along_z = false, .t_channel_widths = t_channel_widths},
        strategy_{.tabled = tabled},
        schedule_(tabled ? graph::tabled_schedule() : graph::unrolled_schedule()),
        vectors_(massless_vectors(model, recursion)),
        helicities_(blocks_apart(model, recursion, vectors_)),
        kinematics_(model, recursion, plan, options_, helicities_, *schedule_),
        currents_(plan, strategy_, helicities_, kinematics_, *schedule_),
        densities_(vectors_.size()) {}

  CorrelationKernel run() {
    const Bundle weight = kinematics_.weight();
    for (int block = 0; block < helicities_.blocks(); ++block) {
      if (block > 0) schedule_->start_block();
      add_block(block);
    }
    const std::size_t legs = recursion_.legs.size();
    result_.colour_columns.assign(legs * legs, CorrelationKernel::zero);
    result_.spin_columns.assign(legs * 16, CorrelationKernel::zero);
    write_colours(weight);
    for (std::size_t i = 0; i < vectors_.size(); ++i) write_tensor(weight, vectors_[i], densities_[i]);
    result_.kernel = schedule_->finish();
    result_.parameters = kinematics_.parameters();
    return std::move(result_);
  }

 private:
  static constexpr std::size_t tile = 4;
  /// The terms of the sums for the polarisations 00 and 11, and of twice that for 01.
  using Density = std::array<std::vector<Bundle>, 3>;

  [[nodiscard]] std::span<const Bundle> part(int block, int index) const {
    return std::span(amplitudes_[block]).subspan(index * size_, size_);
  }

  Bundle colour_sum(const Factors& factors) {
    return add_sum(*schedule_, add_colour_sum(*schedule_, colours_.matrix, factors,
                                              strategy_.squares_per_task, false, graph::Type::f64));
  }

  /// The block that differs from this one only by the leg's first state in place of its second.
  [[nodiscard]] int partner(int leg, int block) const {
    const Subset others = recursion_.all_legs() ^ 1U << leg;
    int other = block - 1;
    while (helicities_.key(others, other) != helicities_.key(others, block)) --other;
    return other;
  }

  void add_block(int block) {
    std::vector<Bundle>& own = amplitudes_.emplace_back();
    for (int colour = 0; colour < std::ssize(plan_.amplitude().components); ++colour)
      own.push_back(currents_.component({plan_.amplitude_index, colour}, block));

    for (const auto& [first, second] : recursion_.interferences) {
      const auto one = part(block, first);
      const auto other = part(block, second);
      squares_.push_back(colour_sum(first == second ? Factors{one} : Factors{one, other}));
      add_gram(one, other);
      if (first != second) add_gram(other, one);
      for (std::size_t i = 0; i < vectors_.size(); ++i) {
        const int state = helicities_.state(vectors_[i], block);
        densities_[i][state].push_back(squares_.back());
        if (state == 0) continue;
        const int earlier = partner(vectors_[i], block);
        densities_[i][2].push_back(colour_sum({part(earlier, first), other}));
        if (first != second) densities_[i][2].push_back(colour_sum({part(earlier, second), one}));
      }
    }
  }

  /// Adds to the tiles on and above the diagonal.
  void add_gram(std::span<const Bundle> rows, std::span<const Bundle> columns) {
    for (std::size_t top = 0; top < size_ && !colours_.pairs.empty(); top += tile) {
      for (std::size_t left = top; left < size_; left += tile) {
        Bundle& sum = gram_.try_emplace({top, left}, zero_bundle).first->second;
        Task task{{gram_task}, {sum}};
        for (std::size_t i = top; i < top + tile; ++i)
          task.arguments.push_back(i < size_ ? rows[i] : zero_bundle);
        for (std::size_t i = left; i < left + tile; ++i)
          task.arguments.push_back(i < size_ ? columns[i] : zero_bundle);
        sum = add_task(*schedule_, task, [](TaskInputs& in) {
          Values sums;
          for (std::size_t i = 0; i < tile * tile; ++i) {
            Real& entry = sums.emplace_back(element(in.arguments[0], i));
            const Values* row = in.arguments[1 + i / tile];
            for (std::size_t k = 0; row != nullptr && k < row->size(); ++k)
              entry += (*row)[k] * element(in.arguments[1 + tile + i % tile], k);
          }
          return sums;
        });
      }
    }
  }

  /// A value for each pair.
  Bundle contract_gram() {
    std::vector<Bundle> terms;
    for (const auto& [corner, sum] : gram_) {
      Task task{{charges_task}, {sum}};
      for (const std::vector<double>& matrix : colours_.charges) {
        for (std::size_t i = 0; i < tile * tile; ++i) {
          const std::size_t row = corner.first + i / tile;
          const std::size_t column = corner.second + i % tile;
          const bool counts = row <= column && column < size_;
          task.coefficients.push_back(counts ? (row == column ? 1 : 2) * matrix[row * size_ + column] : 0);
        }
      }
      terms.push_back(add_task(*schedule_, task, [&](TaskInputs& in) {
        Values sums(colours_.pairs.size());
        for (std::size_t i = 0; i < in.coefficients.size(); ++i)
          sums[i / (tile * tile)] += in.coefficients[i] * element(in.arguments[0], i % (tile * tile));
        return sums;
      }));
    }
    return add_sum(*schedule_, terms);
  }

  void write_colours(Bundle weight) {
    const std::size_t legs = recursion_.legs.size();
    const Task task{{result_task}, {weight, add_sum(*schedule_, squares_), contract_gram()}};
    schedule_->add(task, [&](TaskInputs& in) {
      const auto write = [&](std::size_t leg, std::size_t other, const Real& value) {
        result_.colour_columns[leg * legs + other] = result_.colour_columns[other * legs + leg] =
            result_.outputs;
        in.trace.output(1, result_.outputs++, element(in.arguments[0], 0) * value);
      };
      const Real born = element(in.arguments[1], 0);
      in.trace.output(1, Columns::value, element(in.arguments[0], 0) * born);
      for (std::size_t leg = 0; leg < legs; ++leg) {
        const int colour = model_.particles[recursion_.legs[leg].particle].colour;
        if (colour != 1) write(leg, leg, casimir(colour) * born);
      }
      for (std::size_t i = 0; i < colours_.pairs.size(); ++i)
        write(colours_.pairs[i][0], colours_.pairs[i][1], element(in.arguments[2], i));
      return std::vector<Values>{};
    });
  }

  void write_tensor(Bundle weight, int leg, const Density& density) {
    const int last = helicities_.blocks() - 1;
    Task task{{tensor_task, leg}, {weight, kinematics_.external(leg, 0), kinematics_.external(leg, last)}};
    for (const std::vector<Bundle>& terms : density) task.arguments.push_back(add_sum(*schedule_, terms));
    schedule_->add(task, [&](TaskInputs& in) {
      // The states are real, have no time component, and share one norm, which is not 1.
      const auto e = [&](int state, int mu) { return complex_element(in.arguments[1 + state], mu).re; };
      const auto sum = [&](int which) { return element(in.arguments[3 + which], 0); };
      const Real factor = element(in.arguments[0], 0) / (square(e(1, 1)) + square(e(1, 2)) + square(e(1, 3)));
      for (int mu = 1; mu < 4; ++mu) {
        for (int nu = mu; nu < 4; ++nu) {
          result_.spin_columns[16 * leg + 4 * mu + nu] = result_.spin_columns[16 * leg + 4 * nu + mu] =
              result_.outputs;
          in.trace.output(1, result_.outputs++,
                          factor * (sum(0) * e(0, mu) * e(0, nu) + sum(1) * e(1, mu) * e(1, nu) +
                                    0.5 * sum(2) * (e(0, mu) * e(1, nu) + e(1, mu) * e(0, nu))));
        }
      }
      return std::vector<Values>{};
    });
  }

  const model::Model& model_;
  const process::Recursion& recursion_;
  const Plan& plan_;
  const Colours& colours_;
  std::size_t size_;  ///< Of the colour basis.
  Options options_;
  Strategy strategy_;
  std::unique_ptr<graph::Schedule> schedule_;
  std::vector<int> vectors_;
  HelicityBlocks helicities_;
  KinematicTasks kinematics_;
  CurrentTasks currents_;
  std::vector<Density> densities_;
  std::vector<std::vector<Bundle>> amplitudes_;  ///< By block.
  std::vector<Bundle> squares_;
  std::map<std::pair<std::size_t, std::size_t>, Bundle> gram_;  ///< By a tile's first row and column.
  CorrelationKernel result_;
};

}  // namespace

CorrelationKernel correlation_kernel(const model::Model& model, const process::Recursion& recursion,
                                     bool t_channel_widths, Device device) {
  const Plan plan(model, recursion);
  const ColourBasis& basis = plan.amplitude().basis;
  if (basis.vectors().size() > most_correlated_colours) {
    throw InputError("'{}' has {} colour structures, and correlations allow {}",
                     process::describe(model, recursion.legs), basis.vectors().size(),
                     most_correlated_colours);
  }
  CorrelationLowering::Colours colours{ColourMatrix(basis)};
  const auto is_coloured = [&](int leg) { return model.particles[recursion.legs[leg].particle].colour != 1; };
  for (int leg = 0; leg < std::ssize(recursion.legs); ++leg) {
    for (int other = 0; other < leg; ++other) {
      if (is_coloured(leg) && is_coloured(other)) colours.pairs.push_back({other, leg});
    }
  }
  colours.charges = charge_matrices(basis, colours.pairs);

  CorrelationKernel tabled =
      CorrelationLowering(model, recursion, plan, colours, t_channel_widths, true).run();
  if (tabled.kernel.operations() > (device == Device::gpu ? 6'000 : 16'000)) return tabled;
  return CorrelationLowering(model, recursion, plan, colours, t_channel_widths, false).run();
}

}  // namespace ampforge::amplitude

#include "amplitude/contraction.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "amplitude/dirac.hpp"
#include "core/error.hpp"

namespace ampforge::amplitude {
inline namespace tensor_network {

using Number = std::complex<double>;

constexpr int coefficient_register = 0;
constexpr int first_sum_register = 1;
constexpr std::size_t max_rank = 10;

/// What a tensor is built from. Those of lower kinds are contracted first, so a vector is slashed before it
/// meets a spinor.
enum class Kind : std::uint8_t { constant, vector, spinor };

/// `factor` times a register, or just `factor` if that is negative.
struct Entry {
  int reg = -1;
  Number factor = 0;
};

/// Each index runs over four values; the first varies fastest.
struct Tensor {
  std::vector<int> indices;
  std::vector<Entry> entries;
  Kind kind = Kind::constant;
};

int digit(std::size_t packed, std::size_t position) { return static_cast<int>(packed >> 2 * position & 3U); }

using Digits = std::array<int, 4>;

struct ConstantTensor {
  std::size_t rank;
  bool is_matrix;  ///< Its last two indices are a spinor's row and column.
  Number (*entry)(Digits);
};

/// i [gamma^mu, gamma^nu] / 4, as in MadGraph: half of the usual sigma.
Number sigma(Digits i) {
  Number sum = 0;
  for (int k = 0; k < 4 && i[0] != i[1]; ++k)
    sum += dirac::gamma(i[0], i[2], k) * dirac::gamma(i[1], k, i[3]);
  return Number{0, 0.5} * sum;
}

/// With upper indices, of which 0123 gives -1.
Number epsilon(Digits i) {
  return (i[0] - i[1]) * (i[2] - i[0]) * (i[3] - i[0]) * (i[2] - i[1]) * (i[3] - i[1]) * (i[3] - i[2]) / 12.0;
}

Number delta(Digits i) { return i[0] == i[1] ? 1 : 0; }

const std::map<std::string, ConstantTensor> constant_tensors{
    {"Metric", {2, false, [](Digits i) { return delta(i) * dirac::metric(i[0]); }}},
    {"IdentityL", {2, false, delta}},
    {"Epsilon", {4, false, epsilon}},
    {"Gamma", {3, true, [](Digits i) { return dirac::gamma(i[0], i[1], i[2]); }}},
    {"Sigma", {4, true, sigma}},
    {"Identity", {2, true, delta}},
    {"ProjM", {2, true, [](Digits i) { return i[0] < 2 ? delta(i) : 0; }}},
    {"ProjP", {2, true, [](Digits i) { return i[0] < 2 ? 0 : delta(i); }}},
    {"Gamma5", {2, true, [](Digits i) { return i[0] < 2 ? -delta(i) : delta(i); }}},
    // MadGraph's C is the inverse of dirac::conjugation.
    {"C", {2, true, [](Digits i) -> Number { return dirac::conjugation(i[1], i[0]); }}},
};

Tensor constant_tensor(const std::vector<int>& indices, Number (*entry)(Digits)) {
  Tensor tensor{indices};
  for (std::size_t i = 0; i < 1U << 2 * indices.size(); ++i)
    tensor.entries.push_back({-1, entry({digit(i, 0), digit(i, 1), digit(i, 2), digit(i, 3)})});
  return tensor;
}

Tensor registers_from(int first, const std::vector<int>& indices, Kind kind) {
  Tensor tensor{indices, {}, kind};
  for (int i = 0; i < 1 << 2 * indices.size(); ++i) tensor.entries.push_back({first + i, 1});
  return tensor;
}

std::vector<int> shared_indices(const Tensor& a, const Tensor& b) {
  std::vector<int> shared;
  std::ranges::copy_if(a.indices, std::back_inserter(shared),
                       [&](int index) { return std::ranges::count(b.indices, index) > 0; });
  return shared;
}

}  // namespace tensor_network

class Contraction::Compiler {
 public:
  Compiler(Contraction& target, const LorentzProduct& product, std::span<const int> spins, int open_leg)
      : target_(target) {
    const int legs = static_cast<int>(spins.size());
    int next_register = first_sum_register + (open_leg < 0 ? 1 : components(spins[open_leg]));
    target_.registers_ = next_register;
    for (int leg = 0; leg < legs; ++leg) target_.registers_ += leg == open_leg ? 0 : components(spins[leg]);
    std::map<int, int> row_to_column;
    for (const model::TensorFactor& factor : product.factors) add_factor(factor, row_to_column);

    std::vector<int> fermion_order;
    for (int leg = 0; leg < legs; ++leg) {
      const int spin = spins[leg];
      if (spin < 1 || spin == 4 || spin > 5) throw InputError("spin {} is not supported", (spin - 1) / 2.0);
      std::vector<int> indices(spin == 1 ? 0 : 1, leg + 1);
      if (spin == 5) indices = {tensor_index_offset + leg + 1, 2 * tensor_index_offset + leg + 1};
      if (spin == 2 && row_to_column.contains(leg + 1)) {
        int column = leg + 1;
        for (std::size_t link = 0; link < row_to_column.size() && row_to_column.contains(column); ++link)
          column = row_to_column[column];
        fermion_order.insert(fermion_order.end(), {leg + 1, column});
        spinor_indices_.insert(indices[0] += legs);
        tensors_.push_back(constant_tensor(
            {indices[0], leg + 1}, [](Digits i) -> Number { return dirac::conjugation(i[0], i[1]); }));
      }
      if (leg == open_leg) {
        open_indices_ = indices;
        continue;
      }
      tensors_.push_back(registers_from(next_register, indices, spin == 2 ? Kind::spinor : Kind::vector));
      next_register += components(spin);
    }
    if (std::ssize(fermion_order) != std::ranges::count(spins, 2) ||
        std::ranges::count_if(fermion_order, [](int i) { return i < 0; }) > 0) {
      throw InputError("its spinor indices do not form chains from one leg to another");
    }
    for (auto first = fermion_order.begin(); first != fermion_order.end(); ++first) {
      if (std::count_if(first, fermion_order.end(), [&](int later) { return later < *first; }) % 2 == 1)
        target_.factor_ *= -1;
    }
    contract_all();
  }

 private:
  void add_factor(const model::TensorFactor& factor, std::map<int, int>& row_to_column) {
    if (factor.name == "P") {
      tensors_.push_back(registers_from(target_.registers_, {factor.indices[0]}, Kind::vector));
      target_.registers_ += 4;
      return;
    }
    const auto known = constant_tensors.find(factor.name);
    if (known == constant_tensors.end() || known->second.rank != factor.indices.size()) {
      throw InputError("the Lorentz tensor {} is not supported", factor.name);
    }
    tensors_.push_back(constant_tensor(factor.indices, known->second.entry));
    if (!known->second.is_matrix) return;
    row_to_column[factor.indices.end()[-2]] = factor.indices.back();
    spinor_indices_.insert(factor.indices.end() - 2, factor.indices.end());
  }

  Tensor take(std::size_t position) {
    Tensor tensor = std::move(tensors_[position]);
    tensors_.erase(tensors_.begin() + static_cast<std::ptrdiff_t>(position));
    return tensor;
  }

  /// The two tensors to contract next, the later one first. Both are 0 if no two share an index.
  [[nodiscard]] std::pair<std::size_t, std::size_t> next_pair() const {
    std::pair<std::size_t, std::size_t> best{0, 0};
    std::tuple<Kind, std::size_t> best_cost{Kind::spinor, SIZE_MAX};
    for (std::size_t i = 0; i < tensors_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const std::size_t shared = shared_indices(tensors_[i], tensors_[j]).size();
        const std::tuple cost{std::max(tensors_[i].kind, tensors_[j].kind),
                              tensors_[i].indices.size() + tensors_[j].indices.size() - 2 * shared};
        if (shared == 0 || cost >= best_cost) continue;
        best = {i, j};
        best_cost = cost;
      }
    }
    return best;
  }

  void contract_all() {
    const Tensor coefficient = registers_from(coefficient_register, {}, Kind::vector);
    for (auto pair = next_pair(); pair.first != 0; pair = next_pair()) {
      const Tensor first = take(pair.first);
      const Tensor second = take(pair.second);
      if (tensors_.empty() && first.kind != Kind::constant && second.kind != Kind::constant) {
        const bool first_is_smaller = first.indices.size() < second.indices.size();
        return finish(contract(coefficient, first_is_smaller ? first : second, true),
                      first_is_smaller ? second : first);
      }
      tensors_.push_back(contract(first, second));
    }
    std::ranges::stable_sort(tensors_, {}, [](const Tensor& tensor) { return tensor.indices.size(); });
    Tensor scalar = coefficient;
    while (tensors_.size() > 1) scalar = contract(scalar, take(0), true);
    finish(scalar, tensors_.front());
  }

  void finish(const Tensor& a, const Tensor& b) { contract(a, b, false, true); }

  /// The products that make up each entry of the contraction of two tensors, and that tensor's indices.
  std::vector<std::vector<Operation>> expand(const Tensor& a, const Tensor& b, std::vector<int>& free,
                                             bool into_sum) const {
    const std::vector<int> shared = shared_indices(a, b);
    for (const Tensor* tensor : {&a, &b}) {
      std::ranges::copy_if(tensor->indices, std::back_inserter(free),
                           [&](int index) { return std::ranges::count(shared, index) == 0; });
    }
    if (into_sum) {
      std::ranges::sort(free);
      if (free != open_indices_) throw InputError("its Lorentz indices do not match its legs");
    }
    std::vector<int> all = free;
    all.insert(all.end(), shared.begin(), shared.end());
    if (all.size() > max_rank) throw InputError("its Lorentz structure has too many indices");

    std::vector<std::vector<Operation>> sums(1U << 2 * free.size());
    for (std::size_t step = 0; step < 1U << 2 * all.size(); ++step) {
      std::size_t values = step;
      for (std::size_t k = free.size(); k < all.size(); ++k) {
        const int own = digit(step, k);
        if (spinor_indices_.contains(all[k]))
          values ^= static_cast<std::size_t>(own ^ dirac::summing_order[own]) << 2 * k;
      }
      const auto entry = [&](const Tensor& tensor) {
        std::size_t position = 0;
        for (std::size_t k = 0; k < tensor.indices.size(); ++k) {
          position |= digit(values, std::ranges::find(all, tensor.indices[k]) - all.begin()) << 2 * k;
        }
        return tensor.entries[position];
      };
      const Entry first = entry(a);
      const Entry second = entry(b);
      Number factor = first.factor * second.factor;
      for (std::size_t k = free.size(); k < all.size(); ++k)
        factor *= spinor_indices_.contains(all[k]) ? 1 : dirac::metric(digit(values, k));
      if (factor != 0.0)
        sums[values % sums.size()].push_back(
            {0, std::max(first.reg, second.reg), std::min(first.reg, second.reg), factor});
    }
    return sums;
  }

  Tensor contract(const Tensor& a, const Tensor& b, bool settles = false, bool into_sum = false) {
    Tensor result{{}, {}, std::max(a.kind, b.kind)};
    std::vector<std::vector<Operation>> sums = expand(a, b, result.indices, into_sum);
    for (std::vector<Operation>& sum : sums) {
      Entry& entry = result.entries.emplace_back();
      if (result.kind == Kind::constant ||
          (!into_sum && (sum.empty() || (sum.size() == 1 && sum[0].second < 0)))) {
        for (const Operation& term : sum) entry = {term.first, entry.factor + term.factor};
        sum.clear();
      } else {
        entry = {into_sum ? first_sum_register + static_cast<int>(result.entries.size()) - 1
                          : target_.registers_++,
                 1};
      }
    }
    // Term by term across the entries, so that neighbouring operations do not wait for each other.
    const std::size_t longest = std::ranges::max(sums, {}, &std::vector<Operation>::size).size();
    for (std::size_t term = 0; term < longest; ++term) {
      for (std::size_t i = 0; i < sums.size(); ++i) {
        if (term >= sums[i].size()) continue;
        const Operation& operation = sums[i][term];
        target_.operations_.push_back(
            {result.entries[i].reg, operation.first, operation.second, operation.factor, settles});
      }
    }
    return result;
  }

  Contraction& target_;
  std::vector<Tensor> tensors_;
  std::set<int> spinor_indices_;
  std::vector<int> open_indices_;
};

LorentzProduct with_momenta(const model::TensorProduct& term, int legs, int open_leg) {
  LorentzProduct product;
  int unused = INT32_MIN;
  for (const model::TensorFactor& factor : term.factors) {
    if (factor.name == "PSlash" && factor.indices.size() == 3) {
      product.factors.push_back({"Gamma", {unused, factor.indices[0], factor.indices[1]}});
      product.factors.push_back({"P", {unused++, factor.indices[2]}});
    } else {
      product.factors.push_back(factor);
    }
  }
  std::ranges::stable_sort(product.factors, {}, &model::TensorFactor::name);
  for (model::TensorFactor& factor : product.factors) {
    if (factor.name == "Metric") std::ranges::sort(factor.indices);
    if (factor.name != "P") continue;
    if (factor.indices.size() != 2 || factor.indices[1] < 1 || factor.indices[1] > legs)
      throw InputError("a factor P names no leg");
    const int leg = factor.indices[1] - 1;
    std::vector<double>& shares = product.momenta.emplace_back(legs, leg == open_leg ? -1 : 0);
    shares[leg] = leg == open_leg ? 0 : 1;
    factor.indices.pop_back();
  }
  return product;
}

Contraction::Contraction(const LorentzProduct& product, std::span<const int> spins, int open_leg)
    : momenta_(product.momenta) {
  Compiler(*this, product, spins, open_leg);
}

void Contraction::add_to(std::span<const Site> sites, const Complex& coefficient,
                         std::span<const kinematics::FourVector> momenta) const {
  std::vector<std::vector<Complex>> files(sites.size(), std::vector<Complex>(registers_));
  for (std::size_t i = 0; i < sites.size(); ++i) {
    files[i][coefficient_register] = coefficient * factor_;
    auto next = std::ranges::copy(sites[i].sum, files[i].begin() + first_sum_register).out;
    for (const std::span<const Complex> current : sites[i].currents)
      next = std::ranges::copy(current, next).out;
    for (const std::vector<double>& shares : momenta_) {
      kinematics::FourVector p;
      for (std::size_t leg = 0; leg < shares.size(); ++leg) p += shares[leg] * momenta[leg];
      for (const graph::Real& component : {p.e, p.x, p.y, p.z}) *next++ = with_unit_scale(component);
    }
  }
  for (const Operation& operation : operations_) {
    for (std::vector<Complex>& registers : files) {
      const Complex& first = registers[operation.first];
      if (first.is_zero()) continue;
      Complex& result = registers[operation.result];
      result = multiply_add(first * operation.factor,
                            operation.second < 0 ? 1.0 : registers[operation.second], result);
      if (operation.settles) result = {with_unit_scale(result.re), with_unit_scale(result.im)};
    }
  }
  for (std::size_t i = 0; i < sites.size(); ++i)
    std::copy_n(files[i].begin() + first_sum_register, sites[i].sum.size(), sites[i].sum.begin());
}

}  // namespace ampforge::amplitude

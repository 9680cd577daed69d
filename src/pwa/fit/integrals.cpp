#include "pwa/fit/integrals.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "pwa/fit/sums.hpp"
#include "pwa/samples/readers.hpp"

namespace ampforge::pwa {
namespace {

using Matrix = Integrals::Matrix;

/// The lower triangle for one launch, whose columns are Re and Im of each amplitude.
Matrix outer_products(const Reaction& reaction, std::span<const double> weights, backend::Batch& columns) {
  const std::size_t n = reaction.amplitudes.size();
  const auto part = [&](std::size_t index) { return columns.column(static_cast<int>(index)).data(); };
  Matrix result(n * n);
  std::vector<double> re(weights.size());
  std::vector<double> im(weights.size());
  for (std::size_t a = 0; a < n; ++a) {
    std::transform(weights.begin(), weights.end(), part(2 * a), re.begin(), std::multiplies{});
    std::transform(weights.begin(), weights.end(), part(2 * a + 1), im.begin(), std::multiplies{});
    for (std::size_t b = 0; b <= a; ++b) {
      if (reaction.amplitudes[a].sum != reaction.amplitudes[b].sum) continue;
      const double* b_re = part(2 * b);
      const double* b_im = part(2 * b + 1);
      result[a * n + b] = {
          sum_over(re.size(), [&](std::size_t i) { return re[i] * b_re[i] + im[i] * b_im[i]; }),
          a == b ? 0 : sum_over(re.size(), [&](std::size_t i) { return im[i] * b_re[i] - re[i] * b_im[i]; })};
    }
  }
  return result;
}

void complete(Matrix& matrix, std::size_t n, double events) {
  for (std::size_t a = 0; a < n; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const std::complex<double> mean = matrix[a * n + b] / events;
      matrix[b * n + a] = {mean.real(), 0.0 - mean.imag()};
      matrix[a * n + b] = mean;
    }
  }
}

Integrals read_integrals(const Reaction& reaction) {
  const std::string& path = reaction.integral_file;
  const std::string text = read_text(path);
  const std::vector<std::string_view> words = split_words(text);
  const auto number = [&](std::string_view word) {
    const std::optional<double> value = parse_number(word);
    if (!value) throw InputError("{}: '{}' is no number", path, word);
    return *value;
  };
  const double listed = words.size() < 3 ? 0 : number(words[2]);
  if (listed < 1 || static_cast<double>(words.size()) != 3 + listed + 2 * listed * listed) {
    throw InputError("{} is cut short, or is no file of integrals", path);
  }
  const auto count = static_cast<std::size_t>(listed);
  const std::span<const std::string_view> names = std::span(words).subspan(3, count);
  std::vector<std::size_t> positions;
  for (const Amplitude& amplitude : reaction.amplitudes) {
    positions.push_back(std::ranges::find(names, amplitude.name) - names.begin());
    if (positions.back() == count) throw InputError("{} has no integrals of {}", path, amplitude.name);
  }
  const auto matrix = [&](std::size_t first) {
    Matrix result;
    for (const std::size_t a : positions) {
      for (const std::size_t b : positions) {
        const std::string_view word = words[first + a * count + b];
        const std::size_t comma = word.find(',');
        if (!word.starts_with('(') || !word.ends_with(')') || comma == std::string::npos) {
          throw InputError("{}: '{}' must read (RE,IM)", path, word);
        }
        result.emplace_back(number(word.substr(1, comma - 1)),
                            number(word.substr(comma + 1, word.size() - comma - 2)));
      }
    }
    return result;
  };
  return {number(words[0]), number(words[1]), matrix(3 + count), matrix(3 + count + count * count)};
}

}  // namespace

std::vector<std::size_t> shape_variables(const Configuration& configuration, const Reaction& reaction,
                                         std::span<const std::size_t> varying) {
  std::vector<bool> is_used(configuration.variables.size());
  for (const Amplitude& amplitude : reaction.amplitudes) {
    for (const Line& factor : amplitude.factors) {
      for (const std::string& word : factor.arguments) {
        if (const auto variable = configuration.variable_of(word.substr(word.find('=') + 1)))
          is_used[*variable] = true;
      }
    }
  }
  std::vector<std::size_t> shapes;
  std::ranges::copy_if(varying, std::back_inserter(shapes), [&](std::size_t i) { return is_used[i]; });
  return shapes;
}

const Line& sample_of(const Reaction& reaction, const std::string& keyword) {
  if (reaction.samples.contains(keyword)) return reaction.samples.at(keyword);
  throw InputError("{0}: a fit needs a line such as: {1} {2} ROOTDataReader {1}.root", reaction.place,
                   keyword, reaction.name);
}

Integrator::Integrator(const Model& model, const Reaction& reaction, std::vector<std::size_t> shapes)
    : reaction_(reaction), shapes_(std::move(shapes)) {
  if (!reaction.reads_integrals) {
    amplitudes_.emplace(amplitude_kernel(model, reaction, backend::best_cpu_target(), shapes_));
    initial_ = integrate(std::array{model.configuration().starting_values()})[0];
  } else if (shapes_.empty()) {
    initial_ = read_integrals(reaction);
  } else {
    throw InputError("{}: the integrals in {} cannot follow the parameter {}; fix it, or leave out 'input'",
                     reaction.place, reaction.integral_file,
                     model.configuration().variables[shapes_[0]].name);
  }
}

std::vector<Integrals> Integrator::at(std::span<const std::vector<double>> points) {
  return shapes_.empty() ? std::vector(points.size(), initial_) : integrate(points);
}

std::vector<Integrals> Integrator::integrate(std::span<const std::vector<double>> points) {
  const std::size_t n = reaction_.amplitudes.size();
  const std::size_t step = events_per_launch(backend::best_cpu_target());
  std::vector<Integrals> results(points.size(), {0, 0, Matrix(n * n), Matrix(n * n)});
  const auto add = [&](const Events& events, const std::vector<double>& point, Matrix& total) {
    std::vector<double> parameters;
    for (const std::size_t variable : shapes_) parameters.push_back(point[variable]);
    std::vector<Matrix> partial((events.size() + step - 1) / step);
    amplitudes_->run(events, parameters, [&](std::size_t first, std::size_t count, backend::Batch& columns) {
      partial[first / step] =
          outer_products(reaction_, std::span(events.weights()).subspan(first, count), columns);
    });
    for (const Matrix& part : partial) std::ranges::transform(total, part, total.begin(), std::plus{});
  };
  for (const bool is_generated : {true, false}) {
    const Line& sample = sample_of(reaction_, is_generated ? "genmc" : "accmc");
    double count = 0;
    double weight = 0;
    read_sample(sample, reaction_.particles.size(), [&](const Events& events) {
      count += static_cast<double>(events.size());
      weight = std::accumulate(events.weights().begin(), events.weights().end(), weight);
      for (std::size_t i = 0; i < points.size(); ++i)
        add(events, points[i], is_generated ? results[i].generated : results[i].accepted);
    });
    if (count == 0) sample.fail("the sample has no events");
    for (Integrals& result : results) {
      (is_generated ? result.generated_events : result.accepted_weight) = is_generated ? count : weight;
      complete(is_generated ? result.generated : result.accepted, n, result.generated_events);
    }
  }
  return results;
}

std::string format_integrals(const Reaction& reaction, const Integrals& integrals) {
  const std::size_t n = reaction.amplitudes.size();
  std::string text =
      fmt::format("{:.0f}\t{:.15g}\n{}\n", integrals.generated_events, integrals.accepted_weight, n);
  for (const Amplitude& amplitude : reaction.amplitudes) text += amplitude.name + "\n";
  for (const Matrix* matrix : {&integrals.generated, &integrals.accepted}) {
    for (std::size_t i = 0; i < n * n; ++i) {
      text += fmt::format("({:.15g},{:.15g})\t{}", (*matrix)[i].real(), (*matrix)[i].imag(),
                          i % n == n - 1 ? "\n" : "");
    }
  }
  return text;
}

}  // namespace ampforge::pwa

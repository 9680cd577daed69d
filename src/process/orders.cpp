#include "process/orders.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"
#include "process/tokens.hpp"

namespace ampforge::process {
namespace {

constexpr int largest_order = 1'000'000;
constexpr int unlimited_order = 99;

OrderLimit limit_of(int order, const std::string& sign, int value) {
  if (sign == ">") return {order, value + 1, INT_MAX};
  return {order, sign == "==" ? value : INT_MIN, value};
}

}  // namespace

std::optional<OrderConditions::Condition> OrderConditions::find(const std::string& name) const {
  const auto index = [&](std::string_view wanted) -> std::optional<int> {
    if (wanted == "weighted") return OrderLimit::weighted;
    for (int i = 0; i < std::ssize(model_.orders); ++i) {
      if (lowercase(model_.orders[i].name) == wanted) return i;
    }
    return std::nullopt;
  };
  const bool squared = name.ends_with("^2");
  const std::string base = name.substr(0, name.size() - (squared ? 2 : 0));
  const auto electroweak = index("ew") ? index("ew") : index("qed");
  if (const auto order = index(base)) return Condition{*order, squared, "", 1};
  if (electroweak && (base == "ew" || base == "qed")) return Condition{*electroweak, squared, "", 1};
  if (electroweak && name == "aew") return Condition{*electroweak, true, "", 2};
  if (const auto strong = index("qcd"); strong && name == "as") return Condition{*strong, true, "", 2};
  return std::nullopt;
}

bool OrderConditions::knows(const std::string& name) const { return find(name).has_value(); }

void OrderConditions::add(const std::string& name, const std::string& sign, const std::string& number) {
  std::optional<Condition> condition = find(name);
  if (!condition) {
    std::vector<std::string> names{"WEIGHTED"};
    for (const model::CouplingOrder& known : model_.orders) names.push_back(known.name);
    std::string base = name.substr(0, name.find('^'));
    std::ranges::transform(base, base.begin(), [](unsigned char c) { return std::toupper(c); });
    throw InputError("the model {} has no coupling order '{}'{}", model_.name, base, suggestion(base, names));
  }
  if (sign != "=" && sign != "<=" && sign != "==" && sign != ">")
    throw InputError("'{}' cannot limit an order; use =, <=, == or >", sign);
  const auto value = parse_integer(number);
  if (!value || *value > largest_order || *value < -largest_order)
    throw InputError("'{}{}' needs a whole number, of at most {}", name, sign, largest_order);
  condition->sign = sign;
  condition->value *= *value;
  written_.push_back(*condition);
}

void OrderConditions::apply(Selection& selection, int unset) const {
  // Of two conditions of one kind on one order, MadGraph keeps the first.
  std::map<int, int> highest;
  std::map<int, Condition> exact;
  std::map<int, Condition> squared;
  for (const Condition& condition : written_) {
    if (condition.squared) {
      squared.try_emplace(condition.order, condition);
      continue;
    }
    if (condition.sign != ">") highest.try_emplace(condition.order, condition.value);
    if (condition.sign == "==" || condition.sign == ">") exact.try_emplace(condition.order, condition);
  }
  for (const auto& [order, condition] : exact) {
    selection.limits.push_back(limit_of(order, condition.sign, condition.value));
    squared.try_emplace(order, Condition{order, true, condition.sign, 2 * condition.value});
  }
  for (int order = 0; unset != unlimited_order && !empty() && order < std::ssize(model_.orders); ++order) {
    if (!squared.contains(order)) highest.try_emplace(order, unset);
  }

  auto negative = std::ranges::count_if(highest, [](const auto& entry) { return entry.second < 0; });
  for (const auto& [order, condition] : squared) {
    if (condition.value < 0) {
      ++negative;
      selection.relative.push_back(limit_of(order, condition.sign, 2 * (-condition.value - 1)));
      continue;
    }
    selection.squared.push_back(limit_of(order, condition.sign, condition.value));
    if (highest.empty() && condition.sign != ">")
      selection.limits.push_back({order, INT_MIN, condition.value});
  }
  if (negative > 1) throw InputError("only one coupling order can be negative");
  // As in MadGraph, a negative bound on the amplitude's own order lifts every limit, the model's too.
  for (const auto& [order, value] : highest)
    selection.limits.push_back({order, INT_MIN, value >= 0 ? value : INT_MAX});
}

}  // namespace ampforge::process

#include "backend/x86_assembler.hpp"

#define XBYAK_NO_OP_NAMES
#include <xbyak/xbyak.h>

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "core/error.hpp"

// SLEEF's header declares these only to code compiled for their instruction set; only their addresses are
// needed. NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Sleef_expd4_u10avx2(), Sleef_logd4_u35avx2(), Sleef_sind4_u35avx2(), Sleef_cosd4_u35avx2(),
    Sleef_atan2d4_u35avx2();
void Sleef_expd8_u10avx512f(), Sleef_logd8_u35avx512f(), Sleef_sind8_u35avx512f(), Sleef_cosd8_u35avx512f(),
    Sleef_atan2d8_u35avx512f();
}
// NOLINTEND(readability-identifier-naming)

namespace ampforge::backend::x86 {
namespace {

using graph::Op;
using Base = Place::Base;
using Xbyak::Reg64;

/// In the order of graph::Op, from `exp`.
constexpr std::array avx2_library{Sleef_expd4_u10avx2, Sleef_logd4_u35avx2, Sleef_sind4_u35avx2,
                                  Sleef_cosd4_u35avx2, Sleef_atan2d4_u35avx2};
constexpr std::array avx512_library{Sleef_expd8_u10avx512f, Sleef_logd8_u35avx512f, Sleef_sind8_u35avx512f,
                                    Sleef_cosd8_u35avx512f, Sleef_atan2d8_u35avx512f};

/// Base registers point this far into their data, so that one-byte displacements reach twice as much of it.
constexpr int bias = 128;

class Assembler : public Xbyak::CodeGenerator {
 public:
  Assembler(const graph::Kernel& kernel, const std::vector<Allocation>& routines, const Layout& layout)
      : CodeGenerator(size_bound(kernel, routines), Xbyak::DontSetProtectRWE),
        wide_(layout.vector_bytes == 64) {
    std::vector<Xbyak::Label> entries(routines.size());
    emit_steps(kernel, entries);
    for (std::size_t i = 0; i < routines.size(); ++i) {
      align(16);
      L(entries[i]);
      emit_routine(routines[i], kernel.routines[i].row_width, entries[i]);
    }
    setProtectModeRE();
  }

 private:
  using Key = std::tuple<Base, int, int, int>;

  static std::size_t size_bound(const graph::Kernel& kernel, const std::vector<Allocation>& routines) {
    std::size_t instructions = kernel.steps.size() + 8;
    for (const Allocation& routine : routines) instructions += routine.code.size() + 1;
    return 128 * instructions;
  }

  Xbyak::Address field(std::size_t offset) const { return qword[call_ + offset]; }

  void emit_steps(const graph::Kernel& kernel, const std::vector<Xbyak::Label>& entries) {
    // With these six and two return addresses on it, the stack is aligned for the routines' library calls.
    const std::array saved{call_, spills_, constants_, scratch_, row_, rows_end_};
    for (const Reg64& reg : saved) push(reg);
    mov(call_, rdi);
    for (const auto& [reg, offset] :
         {std::pair{spills_, offsetof(Call, spills)}, std::pair{scratch_, offsetof(Call, scratch)},
          std::pair{constants_, offsetof(Call, constants)}}) {
      mov(reg, field(offset));
      add(reg, bias);
    }
    for (const graph::Step& step : kernel.steps) {
      mov(row_, field(offsetof(Call, words)));
      add(row_, 4 * step.first_word);
      lea(rows_end_, ptr[row_ + std::size_t{4} * step.rows * kernel.routines[step.routine].row_width]);
      call(entries[step.routine]);
    }
    vzeroupper();
    std::for_each(saved.rbegin(), saved.rend(), [this](const Reg64& reg) { pop(reg); });
    ret();
  }

  void emit_routine(const Allocation& routine, int row_width, const Xbyak::Label& entry) {
    pointers_ = {};
    for (const Placed& placed : routine.code) emit(placed);
    if (row_width > 0) {
      add(row_, 4 * row_width);
      cmp(row_, rows_end_);
      jb(entry);
    }
    ret();
  }

  /// A general register with the pointer named `key`; `fill` computes it if it has left the least recently
  /// used one.
  template <class Fill>
  Reg64 pointer(const Key& key, const Fill& fill) {
    auto* slot = std::ranges::find(pointers_, key, &Pointer::key);
    const bool missing = slot == pointers_.end() || slot->last_use == 0;
    if (missing) slot = std::ranges::min_element(pointers_, {}, &Pointer::last_use);
    *slot = {key, ++clock_};
    const Reg64 reg = std::array{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11}[slot - pointers_.begin()];
    if (missing) fill(reg);
    return reg;
  }

  Xbyak::RegExp address(const Place& place, bool single = false) {
    const Key key{place.base, place.index, single && place.base == Base::coefficient, 0};
    const auto word = [&](const Reg64& reg) { mov(reg.cvt32(), dword[row_ + std::size_t{4} * place.index]); };
    switch (place.base) {
      case Base::constants: return constants_ + place.offset - bias;
      case Base::spills: return spills_ + place.offset - bias;
      case Base::frame:
        return pointer(key, [&](const Reg64& reg) { mov(reg, field(offsetof(Call, frame))); }) + place.offset;
      case Base::row:
        return pointer(key,
                       [&](const Reg64& reg) {
                         word(reg);
                         add(reg, scratch_);
                       }) +
               place.offset - bias;
      case Base::column:
        return pointer(key,
                       [&](const Reg64& reg) {
                         mov(reg, field(offsetof(Call, columns)));
                         mov(reg, qword[reg + std::size_t{8} * place.index]);
                         add(reg, field(offsetof(Call, event_bytes)));
                       }) +
               place.offset;
      default:
        AMPFORGE_EXPECT(place.base == Base::coefficient);
        return pointer(key,
                       [&](const Reg64& reg) {
                         word(reg);
                         shl(reg, single ? 2 : 3);
                         add(reg, field(single ? offsetof(Call, single_coefficients)
                                               : offsetof(Call, coefficients)));
                       }) +
               std::size_t{single ? 4U : 8U} * place.offset;
    }
  }

  [[nodiscard]] Xbyak::Ymm vec(int reg) const { return wide_ ? Xbyak::Zmm(reg) : Xbyak::Ymm(reg); }
  [[nodiscard]] Xbyak::Xmm half(int reg) const { return wide_ ? Xbyak::Ymm(reg) : Xbyak::Xmm(reg); }

  /// Calls `use` with the register or the address of an operand.
  template <class Use>
  void with(const Operand& operand, bool single, const Use& use) {
    if (operand.in_register()) return use(vec(operand.reg));
    const Xbyak::RegExp at = address(operand.place, single);
    use(operand.place.base == Base::coefficient ? ptr_b[at] : ptr[at]);
  }

  void emit_load(const Placed& placed) {
    const Operand& from = placed.operands[0];
    const Xbyak::Ymm to = vec(placed.result);
    if (from.in_register() || from.place.base != Base::coefficient) {
      return with(from, false, [&](const Xbyak::Operand& source) { vmovups(to, source); });
    }
    const Xbyak::Address source = ptr[address(from.place, placed.instruction.single)];
    placed.instruction.single ? vbroadcastss(to, source) : vbroadcastsd(to, source);
  }

  void emit_fused(const Placed& placed) {
    using Form = void (CodeGenerator::*)(const Xbyak::Xmm&, const Xbyak::Xmm&, const Xbyak::Operand&);
    using G = CodeGenerator;
    // By operation, then f64 and f32, then the forms 132, 213 and 231.
    static constexpr std::array<Form, 18> forms{
        &G::vfmadd132pd,  &G::vfmadd213pd,  &G::vfmadd231pd,  &G::vfmadd132ps,  &G::vfmadd213ps,
        &G::vfmadd231ps,  &G::vfmsub132pd,  &G::vfmsub213pd,  &G::vfmsub231pd,  &G::vfmsub132ps,
        &G::vfmsub213ps,  &G::vfmsub231ps,  &G::vfnmadd132pd, &G::vfnmadd213pd, &G::vfnmadd231pd,
        &G::vfnmadd132ps, &G::vfnmadd213ps, &G::vfnmadd231ps};
    const bool single = placed.instruction.single;
    const auto fuse = [&](int form, const Operand& second, const Operand& third) {
      const int operation = static_cast<int>(placed.instruction.op) - static_cast<int>(Op::multiply_add);
      with(third, single, [&](const Xbyak::Operand& last) {
        (this->*forms[6 * operation + (single ? 3 : 0) + form])(vec(placed.result), vec(second.reg), last);
      });
    };
    const auto& [a, b, c] = placed.operands;
    if (c.reg == placed.result) return a.in_register() ? fuse(2, a, b) : fuse(2, b, a);
    const Operand& factor = a.reg == placed.result ? b : a;
    factor.in_register() ? fuse(1, factor, c) : fuse(0, c, factor);
  }

  void emit_gather(const Placed& placed) {
    const Place& table = placed.instruction.place;
    const auto add_table = [&](const Reg64& reg) {
      const Reg64 tables =
          pointer({Base::none, -1, 0, 0}, [&](const Reg64& to) { mov(to, field(offsetof(Call, tables))); });
      add(reg, qword[tables + std::size_t{8} * table.index]);
    };
    if (wide_) {
      const Reg64 start = pointer({Base::none, table.index, 0, 0}, [&](const Reg64& reg) {
        xor_(reg, reg);
        add_table(reg);
      });
      kxnorw(k1, k0, k0);
      vpxorq(vec(placed.result), vec(placed.result), vec(placed.result));
      vgatherqpd(vec(placed.result) | k1, ptr[start + Xbyak::Zmm(placed.operands[0].reg) * 8 + table.offset]);
      return;
    }
    // Four scalar loads beat the microcoded gather of most AVX2 processors, and a row's columns share their
    // pointers.
    const auto element = [&](int lane) {
      const Key key{Base::none, table.index, placed.instruction.operands[0], lane + 1};
      return ptr[pointer(key,
                         [&](const Reg64& reg) {
                           mov(reg, qword[address(placed.operands[0].place) + std::size_t{8} * lane]);
                           shl(reg, 3);
                           add_table(reg);
                         }) +
                 table.offset];
    };
    const Xbyak::Xmm low = half(placed.result);
    const Xbyak::Xmm high = half(placed.temporary);
    vmovsd(low, element(0));
    vmovhpd(low, low, element(1));
    vmovsd(high, element(2));
    vmovhpd(high, high, element(3));
    vinsertf128(vec(placed.result), vec(placed.result), high, 1);
  }

  void emit_convert(const Placed& placed) {
    const Xbyak::Ymm result = vec(placed.result);
    const int source = placed.operands[0].reg;
    if (placed.instruction.single) {
      vcvtpd2ps(half(placed.temporary), vec(placed.operands[1].reg));
      vcvtpd2ps(half(placed.result), vec(source));
      const Xbyak::Zmm whole(placed.result);
      wide_ ? vinsertf32x8(whole, whole, half(placed.temporary), 1)
            : vinsertf128(result, result, half(placed.temporary), 1);
    } else if (placed.instruction.immediate == 0) {
      vcvtps2pd(result, half(source));
    } else {
      wide_ ? vextractf32x8(half(placed.result), Xbyak::Zmm(source), 1)
            : vextractf128(half(placed.result), vec(source), 1);
      vcvtps2pd(result, half(placed.result));
    }
  }

  void emit_compare(const Xbyak::Ymm& d, const Xbyak::Ymm& a, const Xbyak::Operand& b,
                    std::uint8_t predicate) {
    if (!wide_) return vcmppd(d, a, b, predicate);
    vcmppd(k1, a, b, predicate);
    vpmovm2q(d, k1);
  }

  void emit_binary(Op op, bool single, const Xbyak::Ymm& d, const Xbyak::Ymm& a, const Xbyak::Operand& b) {
    switch (op) {
      case Op::add: return single ? vaddps(d, a, b) : vaddpd(d, a, b);
      case Op::subtract: return single ? vsubps(d, a, b) : vsubpd(d, a, b);
      case Op::multiply: return single ? vmulps(d, a, b) : vmulpd(d, a, b);
      case Op::divide: return single ? vdivps(d, a, b) : vdivpd(d, a, b);
      case Op::min: return single ? vminps(d, a, b) : vminpd(d, a, b);
      case Op::max: return single ? vmaxps(d, a, b) : vmaxpd(d, a, b);
      case Op::less: return emit_compare(d, a, b, 0x11);
      case Op::less_equal: return emit_compare(d, a, b, 0x12);
      case Op::equal: return emit_compare(d, a, b, 0x00);
      case Op::integer_add: return vpaddq(d, a, b);
      case Op::bit_and: return vandpd(d, a, b);
      case Op::bit_or: return vorpd(d, a, b);
      case Op::bit_xor: return vxorpd(d, a, b);
      default: AMPFORGE_EXPECT(op == Op::multiply_low); return vpmuludq(d, a, b);
    }
  }

  void emit(const Placed& placed) {
    const Instruction& instruction = placed.instruction;
    if (is_library_call(instruction.op)) {
      const auto function =
          (wide_ ? avx512_library
                 : avx2_library)[static_cast<int>(instruction.op) - static_cast<int>(Op::exp)];
      mov(rax, reinterpret_cast<std::size_t>(function));
      call(rax);
      pointers_ = {};
      return;
    }
    const auto reg = [&](int k) { return vec(placed.operands[k].reg); };
    const auto result = [&] { return vec(placed.result); };
    constexpr int round_down = 9;
    constexpr int first_selects_third_else_second = 0xAC;
    switch (instruction.op) {
      case Op::load: return emit_load(placed);
      case Op::store: return vmovups(ptr[address(instruction.place)], reg(0));
      case Op::multiply_add:
      case Op::multiply_subtract:
      case Op::subtract_product: return emit_fused(placed);
      case Op::gather: return emit_gather(placed);
      case Op::convert: return emit_convert(placed);
      case Op::sqrt: return instruction.single ? vsqrtps(result(), reg(0)) : vsqrtpd(result(), reg(0));
      case Op::floor:
        return wide_ ? vrndscalepd(result(), reg(0), round_down) : vroundpd(result(), reg(0), round_down);
      case Op::shift_left: return vpsllq(result(), reg(0), instruction.immediate);
      case Op::shift_right: return vpsrlq(result(), reg(0), instruction.immediate);
      case Op::select:
        return with(placed.operands[1], false, [&](const Xbyak::Operand& if_true) {
          wide_ ? vpternlogq(result(), reg(2), if_true, first_selects_third_else_second)
                : vblendvpd(result(), reg(2), if_true, reg(0));
        });
      default:
        with(placed.operands[1], instruction.single, [&](const Xbyak::Operand& second) {
          emit_binary(instruction.op, instruction.single, result(), reg(0), second);
        });
    }
  }

  struct Pointer {
    Key key;
    std::uint64_t last_use = 0;  ///< 0 while the register is empty.
  };

  bool wide_;
  Reg64 call_ = r12, spills_ = rbx, constants_ = rbp, scratch_ = r13, row_ = r14, rows_end_ = r15;
  std::array<Pointer, 9> pointers_{};
  std::uint64_t clock_ = 0;
};

}  // namespace

MachineCode assemble(const graph::Kernel& kernel, const std::vector<Allocation>& routines,
                     const Layout& layout) {
  const auto assembler = std::make_shared<Assembler>(kernel, routines, layout);
  return {assembler, assembler->getCode()};
}

}  // namespace ampforge::backend::x86

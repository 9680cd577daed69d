#pragma once

#include "helpers.hpp"

namespace ampforge::model {

/// A toy model in the manner of Python 2, to which each test adds.
class ToyUfo : public testing::Test {
 protected:
  ToyUfo() {
    add("function_library.py", R"ufo(__date__ = "today"
import cmath
from object_library import all_functions, Function
twice = Function(name = 'twice', arguments = ('z'), expression = '2*z')
)ufo");
    add("parameters.py", R"ufo(""" A docstring
with 'quotes' and # signs """
from object_library import (all_parameters,
                            Parameter)
print "loading"
ZERO = Parameter(name = 'ZERO', nature = 'internal', type = 'real', value = '0.0', texname = '0')
aS = Parameter('aS', 'external', 'real', 0.1, '\\alpha', 'SMINPUTS', [3])
M1 = Parameter('M1', 'external', 'real', 100., '', 'MASS', [1000006])
M2 = Parameter('M2', 'external', 'real', 200., '', 'MASS', [9000001])
W1 = Parameter('W1', 'external', 'real', 2, '', 'DECAY', [1000006])
W2 = Parameter('W2', 'external', 'real', 3, '', 'DECAY', [9000001])
k1 = Parameter('k1', 'external', 'real', 0.25, '', 'Toy', [1, 1]); k2 = Parameter('k2', 'external', 'real', 0.5, '', 'Toy', [1, 2])
G = Parameter('G', 'internal', 'real', '2*cmath.sqrt(aS)*' \
              "cmath.sqrt(cmath.pi)")
)ufo");
    add("particles.py", R"ufo(from __future__ import division
import parameters as Param
try:
	import propagators as Prop
except ImportError, error:
	raise error
S = Particle(1000006, 'Stop', 'Stop~', 1, 3, Param.M1, Param.W1, 'S', 'S', 2/3)
S__tilde__ = S.anti()
X = Particle(9000001, u'X', 'X', 5, 1, Param.M2, Param.W2, 'X', 'X', 0, propagating = False)
Ghost = Particle(82, 'gh', 'gh~', -1, 8, Param.ZERO, Param.ZERO, '', '', 0)
G0 = Particle(250, 'G0', 'G0', 1, 1, Param.M2, Param.ZERO, '', '', 0, GoldstoneBoson = True)
S.counterterm = {(1,0,0): CT.unread}
)ufo");
    add("lorentz.py",
        "SST = Lorentz(name = 'SST', spins = [1, 1, 5], structure = 'P(1003,1)*' + 'P(2003,2)')\n");
    add("couplings.py", "");
    add("vertices.py", "from . import particles as P\nimport couplings as C, lorentz as L\n");
    add_vertex("first", "twice(k1)");
    add_vertex("second", "2*k2");
  }

  void add(const std::string& file, const std::string& text) const {
    scratch_.append("toy-model/" + file, text);
  }

  void add_vertex(const std::string& name, const std::string& value, const std::string& lorentz = "SST",
                  const std::string& third = "X") const {
    add("couplings.py", fmt::format("{0} = Coupling('{0}', '{1}', {{'np': 1}})\n", name, value));
    add("vertices.py", fmt::format("Vertex('{0}', [P.S__tilde__, P.S, P.{2}], ['Identity(1,2)'], [L.{1}], "
                                   "{{(0,0): C.{0}}})\n",
                                   name, lorentz, third));
  }

  [[nodiscard]] std::string folder() const { return scratch_.path() / "toy-model"; }
  [[nodiscard]] Model load() const { return load_model(folder()); }
  [[nodiscard]] std::string load_refusal() const {
    return refusal([&] { return load(); });
  }

 private:
  Scratch scratch_;
};

}  // namespace ampforge::model

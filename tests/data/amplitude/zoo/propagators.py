from object_library import all_propagators, Propagator

pole = "P('mu', id) * P('mu', id) - Mass(id) * Mass(id) + complex(0,1) * Mass(id) * Width(id)"

S = Propagator(name='S', numerator="1", denominator="P('mu', id) * P('mu', id) * (1 + complex(0,1) * Width(id) / Mass(id)) - Mass(id) * Mass(id)")
F = Propagator(name='F', numerator="Gamma('mu', 1, -1) * P('mu', id) * ProjM(-1, 2) + 2 * Mass(id) * Identity(1, 2)", denominator=pole)
V = Propagator(name='V', numerator="- Metric(1, 2) + P(1, id) * P(2, id) / cut**2", denominator=pole)
T = Propagator(name='T', numerator="Metric(1, 2) * Metric(51, 52) - Metric(1, 51) * P(2, id) * P(52, id) / cut**2 - P(1, id) * P(51, id) * Metric(2, 52) / cut**2", denominator=pole)

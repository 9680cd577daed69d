"""Generates eta pi0 events from an S wave and the a2(1320), and fits them, without a file."""

from ampforge import pwa

model = pwa.Model(
    text="""
    reaction R gamma p eta pi0
    sum R Positive
    parameter mass 1.318
    amplitude R::Positive::S Zlm 0 0 +1 +1 0 0.35
    amplitude R::Positive::D Zlm 2 2 +1 +1 0 0.35
    amplitude R::Positive::D BreitWigner [mass] 0.107 2 2 3
    initialize R::Positive::S cartesian 100 0 real
    initialize R::Positive::D cartesian 80 30
    """
)
data = model.generate(5_000, seed=1, low_mass=1.0, high_mass=1.7)
flat = model.generate(50_000, seed=2, low_mass=1.0, high_mass=1.7, flat=True)

fit = pwa.Likelihood(model.with_values({"mass": 1.3}), data, accepted=flat, generated=flat).fit()
print("mass {:.4f} +- {:.4f}".format(*fit.parameters["mass"]))
print("D-wave fraction {:.3f} +- {:.3f}".format(*fit.yields["D"].fraction))

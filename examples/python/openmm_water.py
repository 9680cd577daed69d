"""Water in OpenMM, with ampforge's mesh in the place of OpenMM's."""

from typing import Any

import numpy as np
import openmm
from ampforge import pme
from openmm import app, unit

field = app.ForceField("tip3p.xml")
water = app.Modeller(app.Topology(), [])
water.addSolvent(field, boxSize=openmm.Vec3(2, 2, 2))
system = field.createSystem(water.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.9)

# OpenMM keeps the pairs and exclusions. Its mesh goes to group 1, which the integrator leaves out.
parameters = pme.Parameters(beta=3.0, grid=(20, 20, 20), order=5)
nonbonded = next(force for force in system.getForces() if isinstance(force, openmm.NonbondedForce))
nonbonded.setPMEParameters(parameters.beta, *parameters.grid)
nonbonded.setReciprocalSpaceForceGroup(1)
atoms = range(system.getNumParticles())
charges = np.array([nonbonded.getParticleParameters(i)[0] / unit.elementary_charge for i in atoms])
self_energy = -pme.COULOMB_CONSTANT * parameters.beta / np.sqrt(np.pi) * np.sum(charges**2)
ewald = pme.Ewald(parameters)


def mesh(state: Any) -> tuple[float, Any]:
    cell = state.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)
    positions = state.getPositions(asNumpy=True).value_in_unit(unit.nanometer)
    terms = ewald.reciprocal(pme.System(cell, positions, charges))
    return terms.energy + self_energy, terms.forces


ours = openmm.PythonForce(mesh)
ours.setUsesPeriodicBoundaryConditions(True)
ours.setForceGroup(2)
system.addForce(ours)

integrator = openmm.VerletIntegrator(0.001)
integrator.setIntegrationForceGroups({0, 2})
context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("Reference"))
context.setPositions(water.positions)
integrator.step(10)

for name, group in (("OpenMM", 1), ("ampforge", 2)):
    state = context.getState(energy=True, forces=True, groups={group})
    energy = state.getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)
    force = state.getForces(asNumpy=True)[0, 0].value_in_unit(unit.kilojoule_per_mole / unit.nanometer)
    print(f"{name} {energy:.6f} kJ/mol, first force {force:.6f} kJ/mol/nm")

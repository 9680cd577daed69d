from object_library import all_orders, CouplingOrder

QCD = CouplingOrder(name='QCD', expansion_order=99, hierarchy=1)
NP = CouplingOrder(name='NP', expansion_order=99, hierarchy=2)
MAJ = CouplingOrder(name='MAJ', expansion_order=99, hierarchy=9)

from object_library import all_vertices, Vertex
import particles as P
import couplings as C
import lorentz as L

V_1 = Vertex(name='V_1', particles=[P.g, P.g, P.g], color=['f(1,2,3)'], lorentz=[L.VVV], couplings={(0,0): C.GC_triple})
V_2 = Vertex(name='V_2', particles=[P.g, P.g, P.g, P.g], color=['f(-1,1,2)*f(3,4,-1)', 'f(-1,1,3)*f(2,4,-1)', 'f(-1,1,4)*f(2,3,-1)'], lorentz=[L.VVVV1, L.VVVV2, L.VVVV3], couplings={(0,0): C.GC_quartic, (1,1): C.GC_quartic, (2,2): C.GC_quartic})
V_3 = Vertex(name='V_3', particles=[P.ubar, P.u, P.g], color=['T(3,2,1)'], lorentz=[L.FFV1], couplings={(0,0): C.GC_strong})
V_4 = Vertex(name='V_4', particles=[P.dbar, P.d, P.g], color=['T(3,2,1)'], lorentz=[L.FFV1], couplings={(0,0): C.GC_strong})
V_5 = Vertex(name='V_5', particles=[P.tbar, P.t, P.g], color=['T(3,2,1)'], lorentz=[L.FFV1], couplings={(0,0): C.GC_strong})
V_6 = Vertex(name='V_6', particles=[P.go, P.go, P.g], color=['f(1,2,3)'], lorentz=[L.FFV1], couplings={(0,0): C.GC_triple})

# Sextets
V_7 = Vertex(name='V_7', particles=[P.g, P.sixbar, P.six], color=['T6(1,3,2)'], lorentz=[L.VSS], couplings={(0,0): C.GC_minus})
V_8 = Vertex(name='V_8', particles=[P.g, P.g, P.sixbar, P.six], color=['T6(1,-1,3)*T6(2,4,-1)', 'T6(1,4,-1)*T6(2,-1,3)'], lorentz=[L.VVSS], couplings={(0,0): C.GC_quartic, (1,0): C.GC_quartic})
V_9 = Vertex(name='V_9', particles=[P.u, P.u, P.sixbar], color=['K6Bar(3,2,1)'], lorentz=[L.FFS1], couplings={(0,0): C.GC_phase})
V_10 = Vertex(name='V_10', particles=[P.ubar, P.ubar, P.six], color=['K6(3,2,1)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_back})
V_11 = Vertex(name='V_11', particles=[P.u, P.d, P.sixbar], color=['K6Bar(3,2,1)'], lorentz=[L.FFS1], couplings={(0,0): C.GC_weak})
V_12 = Vertex(name='V_12', particles=[P.ubar, P.dbar, P.six], color=['K6(3,2,1)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_weak})
V_13 = Vertex(name='V_13', particles=[P.sixbar, P.six, P.h], color=['Identity(1,2)'], lorentz=[L.SSS], couplings={(0,0): C.GC_light})

# Colour epsilons, Majorana fermions and d
V_14 = Vertex(name='V_14', particles=[P.g, P.sqbar, P.sq], color=['T(1,3,2)'], lorentz=[L.VSS], couplings={(0,0): C.GC_minus})
V_15 = Vertex(name='V_15', particles=[P.g, P.g, P.sqbar, P.sq], color=['T(1,-1,3)*T(2,4,-1)', 'T(1,4,-1)*T(2,-1,3)'], lorentz=[L.VVSS], couplings={(0,0): C.GC_quartic, (1,0): C.GC_quartic})
V_16 = Vertex(name='V_16', particles=[P.u, P.d, P.sq], color=['Epsilon(1,2,3)'], lorentz=[L.FFS1], couplings={(0,0): C.GC_phase})
V_17 = Vertex(name='V_17', particles=[P.ubar, P.dbar, P.sqbar], color=['EpsilonBar(1,2,3)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_back})
V_18 = Vertex(name='V_18', particles=[P.n, P.d, P.sqbar], color=['Identity(2,3)'], lorentz=[L.FFS1], couplings={(0,0): C.GC_phase})
V_19 = Vertex(name='V_19', particles=[P.dbar, P.n, P.sq], color=['Identity(1,3)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_back})
V_20 = Vertex(name='V_20', particles=[P.go, P.d, P.sqbar], color=['T(1,2,3)'], lorentz=[L.FFS1], couplings={(0,0): C.GC_weak})
V_21 = Vertex(name='V_21', particles=[P.dbar, P.go, P.sq], color=['T(2,3,1)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_weak})
V_22 = Vertex(name='V_22', particles=[P.n, P.n, P.z], color=['1'], lorentz=[L.FFV3], couplings={(0,0): C.GC_weak})
V_23 = Vertex(name='V_23', particles=[P.g, P.g, P.oct], color=['d(1,2,3)'], lorentz=[L.VVS3, L.VVS2], couplings={(0,0): C.GC_heavy, (0,1): C.GC_heavy})
V_24 = Vertex(name='V_24', particles=[P.tbar, P.t, P.oct], color=['T(3,2,1)'], lorentz=[L.FFS1], couplings={(0,0): C.GC_weak})

# Lorentz tensors, form factors and couplings that are no power of g_s
V_25 = Vertex(name='V_25', particles=[P.ep, P.em, P.z], color=['1'], lorentz=[L.FFV2, L.FFV1], couplings={(0,0): C.GC_weak, (0,1): C.GC_phase})
V_26 = Vertex(name='V_26', particles=[P.tbar, P.t, P.z], color=['Identity(1,2)'], lorentz=[L.FFV3, L.FFV4, L.FFV5], couplings={(0,0): C.GC_weak, (0,1): C.GC_real, (0,2): C.GC_phase})
V_27 = Vertex(name='V_27', particles=[P.z, P.z, P.h], color=['1'], lorentz=[L.VVS1, L.VVS2], couplings={(0,0): C.GC_light, (0,1): C.GC_heavy})
V_28 = Vertex(name='V_28', particles=[P.tbar, P.t, P.h], color=['Identity(1,2)'], lorentz=[L.FFS2, L.FFS3, L.FFS4], couplings={(0,0): C.GC_logarithm, (0,1): C.GC_mixed, (0,2): C.GC_phase})

# Spin 2
V_29 = Vertex(name='V_29', particles=[P.z, P.z, P.y], color=['1'], lorentz=[L.VVT], couplings={(0,0): C.GC_light})
V_30 = Vertex(name='V_30', particles=[P.ep, P.em, P.y], color=['1'], lorentz=[L.FFT], couplings={(0,0): C.GC_heavy})
V_31 = Vertex(name='V_31', particles=[P.tbar, P.t, P.y], color=['Identity(1,2)'], lorentz=[L.FFT], couplings={(0,0): C.GC_heavy})
V_32 = Vertex(name='V_32', particles=[P.h, P.y, P.y], color=['1'], lorentz=[L.STT], couplings={(0,0): C.GC_light})
V_33 = Vertex(name='V_33', particles=[P.h, P.h, P.gr], color=['1'], lorentz=[L.SST], couplings={(0,0): C.GC_heavy})
V_34 = Vertex(name='V_34', particles=[P.ep, P.em, P.gr], color=['1'], lorentz=[L.FFT], couplings={(0,0): C.GC_heavy})

# Four fermions, and five legs
V_35 = Vertex(name='V_35', particles=[P.ep, P.em, P.tbar, P.t], color=['Identity(3,4)'], lorentz=[L.FFFF1, L.FFFF3, L.FFFF5], couplings={(0,0): C.GC_contact, (0,1): C.GC_contact, (0,2): C.GC_contact})
V_36 = Vertex(name='V_36', particles=[P.tbar, P.t, P.tbar, P.t], color=['Identity(1,2)*Identity(3,4)', 'Identity(1,4)*Identity(2,3)'], lorentz=[L.FFFF1, L.FFFF2], couplings={(0,0): C.GC_contact, (1,1): C.GC_contact})
V_37 = Vertex(name='V_37', particles=[P.z, P.z, P.h, P.h, P.h], color=['1'], lorentz=[L.VVSSS], couplings={(0,0): C.GC_fewer})
V_38 = Vertex(name='V_38', particles=[P.tbar, P.t, P.g, P.z, P.h], color=['T(3,2,1)'], lorentz=[L.FFVVS], couplings={(0,0): C.GC_three})

# Propagators
V_39 = Vertex(name='V_39', particles=[P.ubar, P.u, P.aux], color=['Identity(1,2)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_mediated})
V_40 = Vertex(name='V_40', particles=[P.n, P.n, P.aux], color=['1'], lorentz=[L.FFS2], couplings={(0,0): C.GC_mediated})
V_41 = Vertex(name='V_41', particles=[P.ep, P.f, P.h], color=['1'], lorentz=[L.FFS1, L.FFS2], couplings={(0,0): C.GC_phase, (0,1): C.GC_weak})
V_42 = Vertex(name='V_42', particles=[P.fbar, P.em, P.h], color=['1'], lorentz=[L.FFS2, L.FFS1], couplings={(0,0): C.GC_back, (0,1): C.GC_weak})
V_43 = Vertex(name='V_43', particles=[P.ep, P.em, P.v], color=['1'], lorentz=[L.FFV2], couplings={(0,0): C.GC_weak})
V_44 = Vertex(name='V_44', particles=[P.tbar, P.t, P.v], color=['Identity(1,2)'], lorentz=[L.FFV3], couplings={(0,0): C.GC_weak})
V_45 = Vertex(name='V_45', particles=[P.ep, P.em, P.s], color=['1'], lorentz=[L.FFS1], couplings={(0,0): C.GC_weak})
V_46 = Vertex(name='V_46', particles=[P.tbar, P.t, P.s], color=['Identity(1,2)'], lorentz=[L.FFS2], couplings={(0,0): C.GC_weak})
V_47 = Vertex(name='V_47', particles=[P.ep, P.em, P.k], color=['1'], lorentz=[L.FFT], couplings={(0,0): C.GC_heavy})
V_48 = Vertex(name='V_48', particles=[P.z, P.z, P.k], color=['1'], lorentz=[L.VVT], couplings={(0,0): C.GC_light})

# What MadGraph refuses: what the auxiliary particle mediates, as one vertex. And what we refuse.
V_49 = Vertex(name='V_49', particles=[P.ubar, P.u, P.n, P.n], color=['Identity(1,2)'], lorentz=[L.FFFF4], couplings={(0,0): C.GC_majorana})
V_50 = Vertex(name='V_50', particles=[P.r, P.n, P.h], color=['1'], lorentz=[L.RFS], couplings={(0,0): C.GC_heavy})

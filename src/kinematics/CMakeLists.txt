ampforge_folder(kinematics USES graph)

ampforge_folder(generator USES kinematics model sampling io)

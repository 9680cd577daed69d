find_package(Eigen3 REQUIRED NO_MODULE)
ampforge_folder(amplitude USES process kinematics LINKS Eigen3::Eigen)

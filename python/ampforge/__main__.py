from _ampforge_command import main

main()

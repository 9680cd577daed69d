ampforge_folder(graph USES core)

ampforge_folder(script USES widths)

ampforge_folder(widths USES generator)

ampforge_folder(process USES model)

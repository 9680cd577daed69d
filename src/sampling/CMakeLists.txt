ampforge_folder(sampling USES graph backend)

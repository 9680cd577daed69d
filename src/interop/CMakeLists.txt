ampforge_folder(interop USES widths)
ampforge_embed_text(interop transfer screening.hpp gpu_arguments.hpp transfer.cu)
ampforge_shared_library(shared NAME ampforge EXPORT_NAME ampforge FOLDER interop
  HEADERS public/ampforge.h public/ampforge.hpp public/ampforge.f90)

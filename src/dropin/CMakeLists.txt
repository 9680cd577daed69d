ampforge_folder(dropin USES interop script)
# The libraries that `ampforge export` writes call these in libampforge.so.
target_sources(shared PRIVATE $<TARGET_OBJECTS:ampforge_dropin>)
target_link_libraries(shared PRIVATE ampforge::script)

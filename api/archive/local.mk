libdaemon_a_SOURCES += \
	api/archive/comparison.c api/archive/comparison.h \
	api/archive/export_version.c api/archive/export_version.h \
	api/archive/exporter.c api/archive/exporter.h \
	api/archive/format.h \
	api/archive/importer.c api/archive/importer.h \
	api/archive/level_lines.c api/archive/level_lines.h \
	api/archive/lines.c api/archive/lines.h \
	api/archive/memory_json.c api/archive/memory_json.h \
	api/archive/recording_writer.c api/archive/recording_writer.h \
	api/archive/replay.c api/archive/replay.h \
	api/archive/rewind.c api/archive/rewind.h

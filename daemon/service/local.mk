libdaemon_a_SOURCES += \
	daemon/service/access.c daemon/service/access.h \
	daemon/service/admin.c daemon/service/admin.h \
	daemon/service/update_result.c daemon/service/update_result.h \
	daemon/service/apply.c daemon/service/apply.h \
	daemon/service/awake.c daemon/service/awake.h \
	daemon/service/baker.c daemon/service/baker.h \
	daemon/service/clients.c daemon/service/clients.h \
	daemon/service/commit.c daemon/service/commit.h \
	daemon/service/completion.c daemon/service/completion.h \
	daemon/service/digest.h \
	daemon/service/environment.h \
	daemon/service/event_query.c daemon/service/event_query.h \
	daemon/service/job.c daemon/service/job.h \
	daemon/service/lifecycle.c daemon/service/lifecycle.h \
	daemon/service/maintenance.c daemon/service/maintenance.h \
	daemon/service/quota.c daemon/service/quota.h \
	daemon/service/realtime.c daemon/service/realtime.h \
	daemon/service/receipts.c daemon/service/receipts.h \
	daemon/service/recording.c daemon/service/recording.h \
	daemon/service/runner.c daemon/service/runner.h \
	daemon/service/runner_work.c daemon/service/runner_work.h \
	daemon/service/scheduler.c daemon/service/scheduler.h \
	daemon/service/service.c daemon/service/service.h \
	daemon/service/storage.c daemon/service/storage.h \
	daemon/service/subscriber.c daemon/service/subscriber.h \
	daemon/service/token.c daemon/service/token.h

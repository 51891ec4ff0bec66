libdaemon_a_SOURCES += \
	daemon/service/access.c daemon/service/access.h \
	daemon/service/answer.c daemon/service/answer.h \
	daemon/service/awake.c daemon/service/awake.h \
	daemon/service/clients.c daemon/service/clients.h \
	daemon/service/commit.c daemon/service/commit.h \
	daemon/service/digest.h \
	daemon/service/enrolment.c daemon/service/enrolment.h \
	daemon/service/feed.c daemon/service/feed.h \
	daemon/service/holds.c daemon/service/holds.h \
	daemon/service/job.h \
	daemon/service/job_steps.c daemon/service/job_steps.h \
	daemon/service/maintenance.c daemon/service/maintenance.h \
	daemon/service/members.c daemon/service/members.h \
	daemon/service/quota.c daemon/service/quota.h \
	daemon/service/realtime.c daemon/service/realtime.h \
	daemon/service/receipts.c daemon/service/receipts.h \
	daemon/service/recording.c daemon/service/recording.h \
	daemon/service/role.h \
	daemon/service/runner.c daemon/service/runner.h \
	daemon/service/service.c daemon/service/service.h \
	daemon/service/subscriber.c daemon/service/subscriber.h \
	daemon/service/token.c daemon/service/token.h \
	daemon/service/turns.c daemon/service/turns.h \
	daemon/service/undo.c daemon/service/undo.h

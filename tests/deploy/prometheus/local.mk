EXTRA_DIST += \
	deploy/prometheus/alerts.yml deploy/prometheus/prometheus.yml \
	tests/deploy/prometheus/alerts_test.yml tests/deploy/prometheus/test_prometheus.py

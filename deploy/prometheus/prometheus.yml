# A whole configuration, to run as it is or to copy from. Scrape each node, not the router.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: npcd
    authorization:
      credentials_file: admin.token
    static_configs:
      - targets: ["127.0.0.1:7168"]

apiVersion: 1
providers:
  - name: Tickwood
    type: file
    options:
      path: /etc/grafana/dashboards

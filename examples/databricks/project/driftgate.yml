dialect: databricks
database: fleet
schema: telemetry
waivers:
  - gate: drop-column
    pattern: fleet.telemetry.vehicles.modem_3g
    reason: the last 3G modem is out of service

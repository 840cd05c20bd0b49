dialect: databricks
database: fleet
schema: telemetry

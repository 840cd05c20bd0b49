CREATE OR REFRESH STREAMING TABLE pings
SCHEDULE EVERY 1 HOUR
AS SELECT * FROM STREAM read_files('/Volumes/fleet/telemetry/landing/pings', format => 'json');

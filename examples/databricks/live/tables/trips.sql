CREATE TABLE trips (
  id         BIGINT NOT NULL,
  vehicle_id BIGINT NOT NULL,
  started_at TIMESTAMP,
  metres     INT,
  origin     STRUCT<lat: DOUBLE, lon: DOUBLE>
)
CLUSTER BY (vehicle_id);

CREATE TABLE trips (
  id         BIGINT NOT NULL,
  vehicle_id BIGINT NOT NULL,
  started_at TIMESTAMP,
  metres     BIGINT,
  origin     STRUCT<lat: DOUBLE, lon: DOUBLE, geohash: STRING>
)
CLUSTER BY (vehicle_id);

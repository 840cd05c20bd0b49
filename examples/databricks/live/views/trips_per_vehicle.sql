CREATE VIEW trips_per_vehicle AS
SELECT vehicle_id, count(*) AS trips
FROM trips
GROUP BY vehicle_id;

CREATE CATALOG shop COMMENT 'It\'s the shop';
CREATE SCHEMA shop.core WITH DBPROPERTIES ('team' = 'sales');
CREATE TABLE shop.core.orders (
  id BIGINT GENERATED ALWAYS AS IDENTITY CONSTRAINT pk PRIMARY KEY RELY,
  placed TIMESTAMP DEFAULT current_timestamp(),
  day DATE GENERATED ALWAYS AS (CAST(placed AS DATE)),
  Address STRUCT<zip: STRING NOT NULL COMMENT 'größe', tags: MAP<STRING, ARRAY<INT>>>
) PARTITIONED BY (day) LOCATION 's3://lake/orders' TBLPROPERTIES ('delta.appendOnly' = 'true');
ALTER TABLE shop.core.orders ADD CONSTRAINT positive CHECK (id > 0);
CREATE VIEW shop.core.recent (id COMMENT 'key') WITH SCHEMA BINDING AS SELECT id FROM shop.core.orders;
CREATE STREAMING TABLE shop.core.changes SCHEDULE EVERY 2 HOURS AS SELECT * FROM STREAM shop.core.orders;

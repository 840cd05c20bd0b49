CREATE DATABASE shop DATA_RETENTION_TIME_IN_DAYS = 7;
CREATE SCHEMA shop.core WITH MANAGED ACCESS COMMENT = 'It''s the core';
CREATE TRANSIENT TABLE shop.core.orders (
  id INT IDENTITY(10, 5) ORDER PRIMARY KEY,
  parent INT REFERENCES shop.core.orders (id),
  "a.b" VARCHAR(20) COLLATE 'en-ci' DEFAULT 'x' NOT NULL COMMENT 'größe',
  address OBJECT(zip VARCHAR(5) NOT NULL, lines ARRAY(TEXT)),
  next INT AS (id + 1),
  CONSTRAINT positive CHECK (id > 0)
) CLUSTER BY (parent) CHANGE_TRACKING = TRUE WIDGET_MODE = 3;
CREATE SECURE VIEW shop.core.recent AS SELECT id FROM shop.core.orders;
CREATE STREAM shop.core.changes ON TABLE shop.core.orders APPEND_ONLY = TRUE;

CREATE TABLE vehicles (
  id       BIGINT NOT NULL,
  plate    STRING NOT NULL
);

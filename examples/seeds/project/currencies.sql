CREATE TABLE currencies (
  code   CHAR(3) NOT NULL,
  name   VARCHAR(40) NOT NULL,
  digits NUMBER(1)
);

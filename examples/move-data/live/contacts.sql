CREATE TABLE contacts (
  id        NUMBER NOT NULL,
  full_name VARCHAR(200) NOT NULL,
  born      VARCHAR(10)
);

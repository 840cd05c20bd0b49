CREATE TABLE contacts (
  id        NUMBER NOT NULL,
  full_name VARCHAR(200) NOT NULL,
  born      DATE -- @fill TO_DATE(born, 'DD.MM.YYYY')
);

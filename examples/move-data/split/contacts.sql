CREATE TABLE contacts (
  id     NUMBER NOT NULL,
  given  VARCHAR(200) NOT NULL, -- @fill SPLIT_PART(full_name, ' ', 1)
  family VARCHAR(200), -- @fill SUBSTR(full_name, NULLIF(POSITION(' ', full_name), 0) + 1)
  born   VARCHAR(10)
);

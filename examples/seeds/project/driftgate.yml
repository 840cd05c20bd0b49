dialect: snowflake
database: crm
schema: ref
seeds:
  - table: currencies
    file: currencies.csv
    key: [code]

dialect: snowflake
database: crm
schema: people

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.driftgate</groupId>
    <artifactId>driftgate-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>schema-api</artifactId>
  <description>The fluent API and its reports.</description>

  <dependencies>
    <dependency>
      <groupId>dev.driftgate</groupId>
      <artifactId>schema-safety</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.driftgate</groupId>
      <artifactId>schema-sql</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>

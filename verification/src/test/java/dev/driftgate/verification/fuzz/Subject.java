package dev.driftgate.verification.fuzz;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The sorts of project file that have a target of their own. */
enum Subject {
  NOTEBOOK("\\A.*\\.(?i:py|scala|r|ipynb)\\n|notebook source|CREATE WIDGET"),
  LIQUIBASE("databaseChangeLog|(?i:liquibase)"),
  BUNDLE("\\A.*databricks\\.yml\\n|\\A.*\\.ya?ml\\nresources:"),
  SEED("\\A.*\\.csv\\n|seeds:"),
  SETTINGS(
      "\\A.*(?:(?:driftgate|consumers|manifest|snowflake|-config|dbt_project)\\.ya?ml|flyway\\.\\w+)\\n"),
  TEMPLATE("\\A.*\\.(?:sql|j2|jinja)\\n(?s:.*?)(?:\\{[{%]|<%)");

  private final Pattern mark;

  Subject(String mark) {
    this.mark = Pattern.compile(mark);
  }

  /** The paths of the project's files of this sort. */
  List<String> filesOf(ProjectText project) {
    return project.files().entrySet().stream()
        .filter(file -> mark.matcher(file.getKey() + "\n" + file.getValue()).find())
        .map(Map.Entry::getKey)
        .toList();
  }

  String target() {
    return name().toLowerCase(Locale.ROOT);
  }
}

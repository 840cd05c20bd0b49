package dev.driftgate.internal.tools.liquibase;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.driftgate.internal.tools.support.SplicedSource;
import dev.driftgate.model.Location;
import dev.driftgate.sql.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a changelog in formatted SQL, line by line as Liquibase does. Not thread-safe. */
final class SqlChangelog {
  private static final Pattern LINE = Pattern.compile("[^\\n]++\\n?|\\n");
  private static final Pattern CHANGE_SET =
      Pattern.compile(
          "(?is)\\s*+--\\s*+changeset\\s++(\"[^\"]++\"|[^:]++):\\s*+(\"[^\"]++\"|\\S++)(.*)");
  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "(?is)\\s*+--\\s*+(liquibase\\s*+formatted|property(?=.*\\bname:)|includeAll(?=\\s++path:)|include(?=\\s++file:)"
              + "|ignoreLines|rollback\\w*+"
              + "|preconditions?+|validCheckSum|comment(?=:))\\b(.*)");
  private static final Pattern ATTRIBUTE = Pattern.compile("\\b(\\w++):(\"[^\"]*+\"|\\S*+)");
  private static final Pattern SPACED = Pattern.compile("\\b(name|value|file|path):\\h++");
  private static final Pattern ROLLBACK_BLOCK =
      Pattern.compile("(?i)\\s*+/\\*\\s*+liquibase\\s*+rollback\\s*+");
  private static final Pattern BLOCK_END = Pattern.compile("\\*/\\s*+\\z");
  private static final Pattern IGNORE_END =
      Pattern.compile("(?i)\\A\\s*+--\\s*+ignoreLines:\\s*+end");

  /** The attributes of a changeset that matter here. */
  private static final Pattern OF_CHANGE_SET =
      Pattern.compile(
          "(?i)runOnChange|runAlways|dbms|ignore|logicalFilePath|failOnError|contexts?|contextFilter|labels");

  private final Source file;
  private final Matcher line;
  private final List<ChangeNode> nodes = new ArrayList<>();

  /** The attributes of the current changeset; empty before the first. */
  private List<ChangeNode> attributes = List.of();

  private final List<ChangeNode> preconditions = new ArrayList<>();
  private SplicedSource sql;

  SqlChangelog(Source file) {
    this.file = file;
    line = LINE.matcher(file.text());
    sql = new SplicedSource(file.locate(0));
  }

  ChangeNode parse() {
    while (line.find()) {
      String text = line.group();
      Matcher changeSet = CHANGE_SET.matcher(text);
      Matcher directive = DIRECTIVE.matcher(text);
      if (changeSet.matches()) {
        finishChangeSet();
        Location location = file.locate(line.start());
        attributes = new ArrayList<>();
        attributes.add(ChangeNode.attribute("author", unquoted(changeSet.group(1)), location));
        attributes.add(ChangeNode.attribute("id", unquoted(changeSet.group(2)), location));
        attributes.addAll(attributes(changeSet.group(3), location));
        sql = new SplicedSource(location);
      } else if (ROLLBACK_BLOCK.matcher(text).matches()) {
        skipThrough(BLOCK_END);
      } else if (directive.matches()) {
        directive(Ascii.toLowerCase(directive.group(1)), directive.group(2));
      } else {
        sql.add(file, line.start(), line.end());
      }
    }
    finishChangeSet();
    return ChangeNode.parent("databaseChangeLog", nodes, file.locate(0));
  }

  private void directive(String word, String rest) {
    Location location = file.locate(line.start());
    List<ChangeNode> given = attributes(SPACED.matcher(rest).replaceAll("$1:"), location);
    if (word.startsWith("liquibase")) {
      given.stream().filter(each -> each.name().equals("logicalFilePath")).forEach(nodes::add);
    } else if (word.equals("property")) {
      nodes.add(ChangeNode.parent(word, given, location));
    } else if (word.startsWith("include")) {
      finishChangeSet();
      attributes = List.of();
      sql = new SplicedSource(location);
      nodes.add(ChangeNode.parent(word.equals("include") ? word : "includeAll", given, location));
    } else if (word.startsWith("precondition")) {
      preconditions.add(ChangeNode.attribute("line", rest, location));
    } else if (word.equals("ignorelines")) {
      String what = CharMatcher.anyOf(": \t\r\n").trimFrom(rest);
      if (what.equalsIgnoreCase("start")) {
        skipThrough(IGNORE_END);
      }
      int left = requireNonNullElse(Ints.tryParse(what), 0);
      while (left > 0 && line.find()) {
        left--;
      }
    }
  }

  private void skipThrough(Pattern last) {
    boolean more = line.find();
    while (more && !last.matcher(line.group()).find()) {
      more = line.find();
    }
  }

  private void finishChangeSet() {
    Source text = sql.build();
    if (attributes.isEmpty()) {
      nodes.add(new ChangeNode(Changelogs.LOOSE_SQL, text, List.of(), text.locate(0)));
      return;
    }
    Location location = attributes.get(0).location();
    List<ChangeNode> children = new ArrayList<>(attributes.subList(0, 2));
    attributes.stream()
        .filter(each -> OF_CHANGE_SET.matcher(each.name()).matches())
        .forEach(children::add);
    children.add(
        new ChangeNode(
            "sql",
            text,
            attributes.stream()
                .filter(each -> each.name().matches("(?i)endDelimiter|splitStatements"))
                .toList(),
            location));
    if (!preconditions.isEmpty()) {
      children.add(ChangeNode.parent("preConditions", preconditions, location));
      preconditions.clear();
    }
    nodes.add(ChangeNode.parent("changeSet", children, location));
  }

  private static List<ChangeNode> attributes(String text, Location location) {
    return ATTRIBUTE
        .matcher(text)
        .results()
        .map(found -> ChangeNode.attribute(found.group(1), unquoted(found.group(2)), location))
        .toList();
  }

  private static String unquoted(String text) {
    return CharMatcher.is('"').trimFrom(text.strip());
  }
}

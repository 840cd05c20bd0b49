package dev.driftgate.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.driftgate.diff.Action;
import dev.driftgate.diff.Change;
import dev.driftgate.diff.Detail;
import dev.driftgate.lineage.impact.Impact;
import dev.driftgate.model.Gap;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Location;
import dev.driftgate.model.Relaxation;
import dev.driftgate.safety.Finding;
import dev.driftgate.safety.Gate;
import dev.driftgate.safety.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How changes, findings, gaps and a verdict look in a report for a person. */
abstract class TextLayout {
  static final String RED = "31";
  static final String GREEN = "32";
  static final String YELLOW = "33";
  static final String BOLD = "1";
  static final String DIM = "2";
  private static final int ONE_LINE = 70;
  private static final int MOST_AFFECTED = 10;

  /**
   * Characters that could move the cursor, change colours or reorder text. They are escaped in
   * users' text.
   */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t]]");

  private static final CharMatcher PRINTABLE_ASCII = CharMatcher.inRange(' ', '~');

  private record Subject(Kind kind, String name) {}

  final StringBuilder out = new StringBuilder();
  private final boolean colour;
  private final Set<String> notSeen = new LinkedHashSet<>();

  TextLayout(boolean colour) {
    this.colour = colour;
  }

  /** Each object with its changes and findings. */
  void objects(List<Change> changes, Function<Change, ?> labels, List<Finding> all) {
    ListMultimap<Subject, Finding> findings =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    List<List<Finding>> causes = FindingGroup.byCause(all);
    causes.stream()
        .filter(alike -> alike.size() == 1)
        .map(alike -> alike.get(0))
        .forEach(
            finding ->
                findings.put(
                    new Subject(finding.kind(), finding.object() + finding.signature()), finding));
    for (Change change : changes) {
      line(
          BOLD + ";" + tint(change.action()),
          mark(change.action())
              + " "
              + change.kind()
              + " "
              + ReportOutline.name(change)
              + " ["
              + labels.apply(change)
              + "]",
          change.location());
      change.details().forEach(this::detail);
      findings(findings.removeAll(new Subject(change.kind(), change.key().toString())));
    }
    findings
        .asMap()
        .forEach(
            (subject, its) -> {
              line(
                  BOLD,
                  "! " + subject.kind() + " " + subject.name(),
                  its.iterator().next().location());
              findings(its);
            });
    for (List<Finding> alike : causes) {
      if (alike.size() > 1) {
        line(
            BOLD,
            "! " + Explanation.abbreviated(Lists.transform(alike, Finding::subject)),
            alike.get(0).location());
        findings(alike.subList(0, 1));
      }
    }
  }

  void detail(Detail detail) {
    String label = "    " + mark(detail.action()) + " " + ReportOutline.label(detail);
    String before = detail.before().orElse("(none)");
    String after = detail.after().orElse("(none)");
    String tint = tint(detail.action());
    if (detail.action() == Action.RENAME && detail.path().isPresent()) {
      line(tint, label + ", renamed from " + before);
    } else if (detail.action() == Action.CREATE || detail.action() == Action.DROP) {
      line(
          tint,
          label
              + " "
              + CharMatcher.whitespace()
                  .collapseFrom(detail.after().or(detail::before).orElse(""), ' '));
    } else if (before.length() + after.length() <= ONE_LINE
        && !before.contains("\n")
        && !after.contains("\n")) {
      line(tint, label + ": " + before + " -> " + after);
    } else {
      line(tint, label + ":");
      changedLines(
          detail.before().orElse("").lines().toList(), detail.after().orElse("").lines().toList());
    }
  }

  /** Leaves out the lines that both values start and end with. */
  private void changedLines(List<String> before, List<String> after) {
    int start = 0;
    int end = 0;
    int shorter = Math.min(before.size(), after.size());
    while (start < shorter && before.get(start).equals(after.get(start))) {
      start++;
    }
    while (start + end < shorter
        && before.get(before.size() - 1 - end).equals(after.get(after.size() - 1 - end))) {
      end++;
    }
    unchanged(start);
    before.subList(start, before.size() - end).forEach(text -> line(RED, "        - " + text));
    after.subList(start, after.size() - end).forEach(text -> line(GREEN, "        + " + text));
    unchanged(end);
  }

  private void unchanged(int lines) {
    if (lines > 0) {
      line(DIM, "          (" + count(lines, "unchanged line") + ")");
    }
  }

  /** Advice that several findings share is given once, after the last of them. */
  private void findings(Collection<Finding> findings) {
    ListMultimap<List<Object>, Finding> alike =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    findings.forEach(
        finding ->
            alike.put(
                List.of(
                    finding.code(),
                    finding.tier(),
                    finding.closedGates(),
                    finding.reason(),
                    finding.recovery(),
                    finding.isRefusal() ? finding.location() : Location.NONE),
                finding));
    for (Collection<Finding> group : alike.asMap().values()) {
      Finding first = group.iterator().next();
      String gates =
          first.isRefusal()
              ? "blocked, at " + first.location()
              : first.isForbidden()
                  ? "forbidden"
                  : first.blocked()
                      ? "blocked, needs "
                          + (needLintWaiver(first.closedGates())
                              ? "an entry in lint.waivers"
                              : names(first.closedGates()))
                      : first.gates().isEmpty() ? "" : "allowed by " + names(first.gates());
      StringJoiner notes = new StringJoiner("; ", " [", "]").setEmptyValue("");
      Stream.of(first.breaking() ? "breaking" : "", gates)
          .filter(text -> !text.isEmpty())
          .forEach(notes::add);
      String paths =
          group.stream()
              .flatMap(finding -> finding.path().stream())
              .map(Object::toString)
              .collect(joining(", "));
      line(
          first.blocked() ? BOLD + ";" + RED : YELLOW,
          "    "
              + first.tier()
              + " "
              + first.code()
              + (paths.isEmpty() ? "" : " " + paths)
              + notes);
      line("", "      " + first.reason());
      if (first.blocked() || first.gates().isEmpty()) {
        line(DIM, "      remedy: " + first.remedy());
      }
      if (first.blocked()) {
        alternatives(first).forEach(alternative -> line(DIM, "      safer: " + alternative));
      }
      if (!first.gates().isEmpty() && !first.recovery().isEmpty()) {
        line(DIM, "      recovery: " + first.recovery());
      }
    }
    Set<String> subjects = new HashSet<>();
    findings.stream()
        .filter(finding -> subjects.add(finding.subject()))
        .forEach(this::consequences);
    out.append('\n');
  }

  /** See {@link ReportOutline#needLintWaiver}. */
  boolean needLintWaiver(List<Gate> gates) {
    return false;
  }

  List<String> alternatives(Finding finding) {
    return finding.alternatives();
  }

  /**
   * Writes the impact and hints that the findings on one object or column share, given the worst of
   * them.
   */
  void consequences(Finding finding) {}

  void impact(Finding finding, Impact impact) {
    notSeen.addAll(impact.notSeen());
    if (!impact.affected().isEmpty()) {
      line("", "    Impact" + finding.path().map(path -> " of " + path).orElse("") + ":");
      ImpactReport.lines(impact, MOST_AFFECTED).forEach(text -> line("", "      " + text));
    }
  }

  /** Lists the sources that the impacts shown so far could not search. */
  void notSeen() {
    if (!notSeen.isEmpty()) {
      line(DIM, ImpactReport.notSeen(notSeen));
    }
  }

  void gaps(String heading, List<Gap> gaps, String tint) {
    if (gaps.isEmpty()) {
      return;
    }
    line(BOLD, heading);
    for (Gap gap : gaps) {
      line(tint, "  ? " + gap.name(), gap.location());
      line("", "      " + gap.reason());
    }
    out.append('\n');
  }

  static String totals(Optional<String> changes, List<Finding> findings, List<Gap> gaps) {
    List<String> totals = new ArrayList<>(changes.stream().toList());
    long blocked = findings.stream().filter(Finding::blocked).count();
    if (!findings.isEmpty()) {
      totals.add(
          count(findings.size(), "finding") + (blocked > 0 ? " (" + blocked + " blocked)" : ""));
    }
    if (!gaps.isEmpty()) {
      totals.add(count(gaps.size(), "gap"));
    }
    return String.join(", ", totals);
  }

  void verdict(Verdict verdict, Optional<String> changes, List<Finding> findings, List<Gap> gaps) {
    String tint =
        switch (verdict) {
          case PASS -> GREEN;
          case BLOCKED -> RED;
          case INCOMPLETE -> YELLOW;
        };
    line(BOLD + ";" + tint, verdict + ": " + totals(changes, findings, gaps));
    List<Gate> closed = ReportOutline.closedGates(findings);
    if (needLintWaiver(closed)) {
      line("", "To accept a finding, list its rule and name under lint.waivers in driftgate.yml.");
    } else if (!closed.isEmpty()) {
      line("", "Closed gates: " + names(closed));
    }
  }

  private static String names(List<Gate> gates) {
    return gates.stream().map(Gate::name).collect(joining(", "));
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  static String mark(Action action) {
    return switch (action) {
      case CREATE -> "+";
      case DROP -> "-";
      case ALTER -> "~";
      case RENAME -> ">";
    };
  }

  private static String tint(Action action) {
    return switch (action) {
      case CREATE -> GREEN;
      case DROP -> RED;
      case ALTER, RENAME -> YELLOW;
    };
  }

  void line(String style, String text) {
    out.append(styled(style, text)).append('\n');
  }

  void line(String style, String text, Location location) {
    out.append(styled(style, text))
        .append(location.equals(Location.NONE) ? "" : "  " + styled(DIM, location.toString()))
        .append('\n');
  }

  static String printable(String text) {
    if (PRINTABLE_ASCII.matchesAllOf(text)) {
      return text;
    }
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            match -> String.format(Locale.ROOT, "\\\\u%04X", (int) match.group().charAt(0)));
  }

  private String styled(String style, String text) {
    String printable = printable(text);
    return colour && !style.isEmpty()
        ? "\u001B[" + style + "m" + printable + "\u001B[0m"
        : printable;
  }

  void relaxations(List<Relaxation> all) {
    if (!all.isEmpty()) {
      line(BOLD, ReportOutline.RELAXED);
      all.forEach(each -> line(YELLOW, "  ! It " + each, each.location()));
      out.append('\n');
    }
  }
}

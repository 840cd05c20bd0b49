package dev.driftgate.internal.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.shared.io.Workers;
import dev.driftgate.sql.Lexicon;
import dev.driftgate.sql.shared.secrets.KnownSecrets;
import dev.driftgate.sql.shared.secrets.SecretFinder;
import dev.driftgate.sql.shared.secrets.TextKind;
import dev.driftgate.sql.shared.secrets.TextLanguage;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The digests of steps under one set of variables. They are kept, since a module's steps feed the
 * gaps of many notebooks. Not thread-safe.
 */
final class StepDigests {
  /** A marker, or the argument by which code asks for a widget or a setting. */
  private static final Pattern NAMED =
      Pattern.compile("(?:[{:$]|\\bget\\w*+\\(\\s*+[\"'])([\\w.]++)");

  /** Fewer steps than this are not worth handing to another thread. */
  private static final int BATCH = 50;

  private final TextLanguage sql;
  private final Variables variables;
  private final KnownSecrets secrets;
  private final Workers workers;
  private final Map<CodeStep, String> digests = new HashMap<>();

  StepDigests(Lexicon lexicon, Variables variables, Workers workers) {
    this.variables = variables;
    this.workers = workers;
    sql = TextLanguage.sql(lexicon);
    secrets = KnownSecrets.NONE.withValues(variables.secrets());
  }

  /** The steps' digests, joined. */
  String of(Collection<CodeStep> steps) {
    List<CodeStep> unknown = steps.stream().filter(step -> !digests.containsKey(step)).toList();
    (unknown.size() < BATCH ? Workers.NONE : workers).forEach(unknown, this::digest, digests::put);
    return steps.stream().map(digests::get).collect(joining());
  }

  /** Stands for a step's words and the variables' values in them, without comments or secrets. */
  private String digest(CodeStep step) {
    boolean isSql = step.is(Cell.SQL);
    String text =
        isSql
            ? StepNames.words(step.code.text())
            : step.tokens.isEmpty()
                ? step.written().strip()
                : step.tokens.stream().map(PythonToken::text).collect(joining(" "));
    String masked =
        SecretFinder.redact(
            text,
            isSql ? TextKind.CLAUSES : TextKind.CODE,
            isSql ? sql : TextLanguage.named(step.language),
            secrets);
    return Hashing.sha256().hashString(step.depth + masked + valuesIn(step), UTF_8).toString();
  }

  /** The values of the variables and saved widgets that a step names. */
  private String valuesIn(CodeStep step) {
    Variables known = variables.withDefaults(step.program.notebook.widgets());
    StringBuilder values = new StringBuilder();
    Matcher name = NAMED.matcher(step.written());
    while (!step.isImport() && !known.isEmpty() && name.find()) {
      String word = name.group(1);
      known
          .find(word)
          .map(Object::toString)
          .filter(value -> KnownSecrets.inVariable(word, value).isEmpty())
          .ifPresent(value -> values.append('\0').append(value));
    }
    return values.toString();
  }
}

package dev.driftgate.verification.fuzz;

import static com.google.common.base.Verify.verify;

import com.google.common.base.VerifyException;
import dev.driftgate.Dialect;
import dev.driftgate.Migration;
import dev.driftgate.Review;
import dev.driftgate.Schemas;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.model.Location;
import dev.driftgate.model.Problem;
import dev.driftgate.model.SchemaException;
import dev.driftgate.model.SchemaModel;
import dev.driftgate.model.Snapshots;
import dev.driftgate.report.Reports;
import dev.driftgate.safety.Policy;
import dev.driftgate.sql.Source;
import dev.driftgate.sql.Statement;
import dev.driftgate.sql.StatementSplitter;
import dev.driftgate.sql.Token;
import java.util.Optional;
import java.util.function.Supplier;

/** What is done with fuzzed SQL. */
final class SqlTargets {
  /** Parts an input into a live schema and a script. The lexer takes it for a space. */
  static final char THEN = '\f';

  private SqlTargets() {}

  /** Tokens must come in order, from within the text. */
  static void lex(Dialect dialect, String text) {
    Source source = Source.of("fuzz.sql", text);
    unlessRefused(
        () -> {
          StatementSplitter splitter = new StatementSplitter(dialect.grammar(), source);
          int end = 0;
          for (Optional<Statement> next = splitter.next();
              next.isPresent();
              next = splitter.next()) {
            for (Token token : next.get().tokens()) {
              verify(end <= token.start() && token.start() <= token.end(), "tokens overlap");
              end = token.end();
              verify(end <= next.get().source().text().length(), "a token passes the end");
              next.get().source().locate(token.start());
            }
          }
          return end;
        });
    unlessRefused(() -> dialect.grammar().fragments().parse(text, source.locate(0)));
    unlessRefused(() -> Templates.withoutVariables(dialect.grammar().lexicon()).blank(source));
  }

  /** What is read must also come back from its snapshot with no change. */
  static void read(Dialect dialect, String text) {
    unlessRefused(() -> Schemas.parse(dialect, text.replace(THEN, ';')))
        .ifPresent(SqlTargets::survivesItsSnapshot);
  }

  static void survivesItsSnapshot(SchemaModel model) {
    SchemaModel saved = Snapshots.read(model.platform(), Snapshots.toJson(model), "fuzz.json");
    if (!model.objects().isEmpty()) {
      var changes = Schemas.compare(model, saved).changes();
      verify(changes.isEmpty(), "a model differs from its snapshot: %s", changes);
    }
  }

  /** The second part is checked as a script, and then planned for and replayed as a project. */
  static void replay(Dialect dialect, String text) {
    int cut = text.indexOf(THEN);
    String second = text.substring(cut + 1).replace(THEN, ';');
    Optional<SchemaModel> live =
        unlessRefused(() -> Schemas.parse(dialect, text.substring(0, cut + 1)));
    if (live.isEmpty()) {
      return;
    }
    Optional<Migration> migration = unlessRefused(() -> Schemas.check(second, live.get()));
    if (migration.isPresent()) {
      report(migration.get().classify(Policy.allowAll()));
      Snapshots.read(dialect, Snapshots.toJson(migration.get().result()), "fuzz.json");
    }
    unlessRefused(() -> Schemas.compare(Schemas.parse(dialect, second), live.get()))
        .ifPresent(comparison -> report(comparison.classify(Policy.allowAll())));
  }

  /** A review must render, and hide no exception in a gap. */
  static void report(Review review) {
    review.render();
    Reports.text(review);
    review.gaps().forEach(gap -> verify(!gap.reason().startsWith("the rule threw"), "%s", gap));
  }

  /** Empty for our own error. */
  static <T> Optional<T> unlessRefused(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (SchemaException e) {
      explainsItself(e);
      return Optional.empty();
    }
  }

  /** An error must give a place, a cause and a remedy. */
  static void explainsItself(SchemaException error) {
    for (Problem problem : error.problems()) {
      if (problem.location().equals(Location.NONE)
          || problem.cause().isBlank()
          || problem.remedy().isBlank()) {
        throw new VerifyException("an error lacks its place, cause or remedy", error);
      }
    }
  }
}

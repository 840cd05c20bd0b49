package dev.driftgate.sql.internal.catalog;

import com.google.common.collect.SetMultimap;
import dev.driftgate.sql.Cursor;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Names in lower case, by which the parts of a {@link WideTable} are found. */
final class FoldedNames {
  private FoldedNames() {}

  static String of(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static Set<String> in(Cursor tokens) {
    Set<String> names = new HashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.token(i).isName()) {
        names.add(of(tokens.lexicon().columnName(tokens.token(i))));
      }
    }
    return names;
  }

  /** Adds what an index holds under these names, in time that grows with the fewer of the two. */
  static <T> void lookUp(SetMultimap<String, T> index, Set<String> names, Collection<T> found) {
    for (String name : names.size() < index.keySet().size() ? names : index.keySet()) {
      if (names.contains(name)) {
        found.addAll(index.get(name));
      }
    }
  }
}

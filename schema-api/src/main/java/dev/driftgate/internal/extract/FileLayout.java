package dev.driftgate.internal.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.escape.Escaper;
import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import dev.driftgate.model.Kind;
import dev.driftgate.model.Namespace;
import dev.driftgate.model.ObjectKey;
import dev.driftgate.model.SchemaObject;
import dev.driftgate.shared.layout.MigrationOrder;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Gives each object a file path that is unique on any file system. Reading a project ignores paths,
 * so they only have to be safe, distinct and stable.
 */
final class FileLayout {
  private static final int LONGEST = 80;
  private static final Escaper ESCAPER = new PercentEscaper("_-", false);
  private static final Pattern DEVICE = Pattern.compile("(?i)CON|PRN|AUX|NUL|(COM|LPT)\\d");

  /** The objects that map to each lower-case path. Several objects there mean a collision. */
  private final SetMultimap<List<Object>, ObjectKey> claims = HashMultimap.create();

  FileLayout(List<SchemaObject> objects) {
    for (SchemaObject object : objects) {
      claims.put(place(object.key()), object.key());
      object.key().containers().forEach(container -> claims.put(place(container), container));
    }
  }

  private static List<Object> place(ObjectKey key) {
    return List.of(key.name().qualifier(), key.namespace(), Ascii.toLowerCase(stem(key)));
  }

  String file(SchemaObject object) {
    ObjectKey key = object.key();
    if (key.namespace().isContainer()) {
      return folder(key) + Ascii.toLowerCase(key.namespace().name()) + ".sql";
    }
    String parent = key.namespace().depth() == 1 ? "account/" : parent(key);
    return parent + plural(object.kind()) + "/" + name(key) + ".sql";
  }

  /** Whether the object's file has this path, or had it while another object shared its name. */
  static boolean isFileOf(SchemaObject object, String path) {
    return Ascii.equalsIgnoreCase(
        new FileLayout(List.of(object)).file(object), path.replaceAll("~\\p{XDigit}{8}", ""));
  }

  /** A container's folder, with a slash at its end. */
  String folder(ObjectKey container) {
    if (!container.namespace().isContainer()) {
      return parent(container) + "on_tables/" + name(container) + "/";
    }
    return parent(container)
        + (container.namespace().equals(Namespace.DATABASE) ? "databases/" : "schemas/")
        + name(container)
        + "/";
  }

  private String parent(ObjectKey key) {
    return key.container().map(this::folder).orElse("");
  }

  private static String plural(Kind kind) {
    String word =
        Ascii.toLowerCase(
                kind.is(Kind.Trait.GUARDS_CONTAINER) ? kind.addressedAs() : kind.keyword())
            .replace(' ', '_');
    return word.endsWith("y") ? word.substring(0, word.length() - 1) + "ies" : word + "s";
  }

  /** Overloads, and names that differ only in letter case, are told apart by a hash. */
  private String name(ObjectKey key) {
    return claims.get(place(key)).size() == 1
        ? stem(key)
        : stem(key)
            + "~"
            + Hashing.sha256().hashString(key.toString(), UTF_8).toString().substring(0, 8);
  }

  private static String stem(ObjectKey key) {
    // Encoding replaces half a surrogate pair, which the escaper would refuse.
    String name = new String(key.name().simple().getBytes(UTF_8), UTF_8);
    String stem = Ascii.truncate(ESCAPER.escape(name), LONGEST, "");
    return DEVICE.matcher(stem).matches() || MigrationOrder.isSpecial(stem + ".sql")
        ? "_" + stem
        : stem;
  }
}

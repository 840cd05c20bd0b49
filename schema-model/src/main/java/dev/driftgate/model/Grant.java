package dev.driftgate.model;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One privilege that one grantee has.
 *
 * @param privilege in upper case; {@link #MEMBERSHIP} where {@code on} is a role that is granted
 * @param kind the keyword of the object's kind or, for a grant on a container's objects, of their
 *     kind. Not part of equality for one object, since {@code ON TABLE} may name a view.
 * @param location not part of equality
 */
public record Grant(
    String privilege,
    Reach reach,
    String kind,
    ObjectKey on,
    ObjectKey grantee,
    boolean grantOption,
    Location location) {
  /** The privilege that stands for all those of the object's kind. */
  public static final String ALL = "ALL PRIVILEGES";

  /** The privilege that makes the grantee the object's owner. */
  public static final String OWNERSHIP = "OWNERSHIP";

  /** The privilege of a grant that gives a role itself to the grantee. */
  public static final String MEMBERSHIP = "MEMBERSHIP";

  /** The namespace for grants on the whole account or metastore, which has no name in SQL. */
  public static final Namespace ACCOUNT = new Namespace("ACCOUNT", 1);

  /** The kind under which changes, steps and findings list grants. */
  public static final Kind KIND = Kind.inSchema("GRANT");

  /** Which objects a grant is on. */
  public enum Reach {
    OBJECT,
    /** The objects now in a container, whose contents the source does not declare. */
    ALL,
    /** The objects that are created in a container later. */
    FUTURE,
    /** The objects in a container, now and later. */
    INHERITED
  }

  public Grant {
    checkArgument(
        isKeywords(privilege)
            && isKeywords(kind)
            && isKeywords(on.namespace().name())
            && isKeywords(grantee.namespace().name()),
        "a privilege and its kinds are keywords");
  }

  private static boolean isKeywords(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!((c >= 'A' && c <= 'Z')
          || c == '_'
          || (i > 0 && (c == ' ' || c == '.' || (c >= '0' && c <= '9'))))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  /** A plain grant on one object. */
  public static Grant of(String privilege, String kind, ObjectKey on, ObjectKey grantee) {
    return new Grant(privilege, Reach.OBJECT, kind, on, grantee, false, Location.NONE);
  }

  /** A copy with another privilege. */
  public Grant withPrivilege(String other) {
    return new Grant(other, reach, kind, on, grantee, grantOption, location);
  }

  /** A copy with or without the grant option. */
  public Grant withGrantOption(boolean other) {
    return other == grantOption
        ? this
        : new Grant(privilege, reach, kind, on, grantee, other, location);
  }

  /** The same privilege on one object. */
  public Grant onObject(ObjectKey object) {
    return new Grant(privilege, Reach.OBJECT, kind, object, grantee, grantOption, location);
  }

  /** A copy with {@code rename} applied to its object and its grantee. */
  public Grant renamed(UnaryOperator<ObjectKey> rename) {
    ObjectKey newOn = rename.apply(on);
    ObjectKey newGrantee = rename.apply(grantee);
    return newOn.equals(on) && newGrantee.equals(grantee)
        ? this
        : new Grant(privilege, reach, kind, newOn, newGrantee, grantOption, location);
  }

  /** Whether the privilege is {@link #OWNERSHIP}. */
  public boolean isOwnership() {
    return privilege.equals(OWNERSHIP);
  }

  /** Whether this is a grant on a container's objects that includes the given one. */
  public boolean reaches(SchemaObject object) {
    return reach != Reach.OBJECT
        && (kind.equals(object.kind().keyword()) || kind.equals(object.kind().addressedAs()))
        && object.key().containers().contains(on);
  }

  /** This grant without its grant option, as a key for one privilege, grantee and target. */
  public Grant identity() {
    return withGrantOption(false);
  }

  /** This grant as the object that a change or finding is about, named after what it is on. */
  public SchemaObject asObject() {
    return SchemaObject.builder(KIND, on.name()).signature(signature()).location(location).build();
  }

  /** The key of {@link #asObject}. */
  @Internal
  public ObjectKey key() {
    return new ObjectKey(KIND.namespace(), on.name(), signature());
  }

  private String signature() {
    return on.signature()
        + " "
        + privilege
        + " ON "
        + (reach == Reach.OBJECT ? "" : reach + " ")
        + kind
        + " TO "
        + to();
  }

  private String to() {
    return grantee.namespace().name() + " " + grantee;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Grant that
        && privilege.equals(that.privilege)
        && reach == that.reach
        && on.equals(that.on)
        && grantee.equals(that.grantee)
        && grantOption == that.grantOption
        && (reach == Reach.OBJECT || kind.equals(that.kind));
  }

  @Override
  public int hashCode() {
    return (on.hashCode() * 0x9E3779B1 + grantee.hashCode()) * 31 + privilege.hashCode();
  }

  /** A description for reports; not SQL. */
  @Override
  public String toString() {
    String what =
        reach == Reach.OBJECT
            ? kind + (on.namespace().equals(ACCOUNT) ? "" : " " + on)
            : reach + " " + kind + " IN " + on;
    return (privilege.equals(MEMBERSHIP) ? "" : privilege + " ON ")
        + what
        + " TO "
        + to()
        + (grantOption ? " WITH GRANT OPTION" : "");
  }
}

package dev.driftgate.sql.plan;

import dev.driftgate.model.DataType;
import java.util.function.BinaryOperator;

/** Settles what a text column's collation is, given the defaults around it. */
public final class Collations {
  private Collations() {}

  /**
   * Takes the live collation wherever the project's means the same, or leaves it to a default. A
   * default applies only when a column is made, so it says nothing about one that exists.
   *
   * @param binary the collation that is the same as none
   */
  public static BinaryOperator<DataType.Scalar> aligner(
      String projectDefault, String liveDefault, String binary) {
    return (wanted, live) -> {
      String actual = live.collation().isEmpty() ? liveDefault : live.collation();
      boolean inherits = wanted.collation().isEmpty() && !projectDefault.isEmpty();
      boolean same = orNone(wanted.collation(), binary).equals(orNone(actual, binary));
      return inherits || same || wanted.collation().equals(live.collation())
          ? wanted.withCollation(live.collation())
          : wanted;
    };
  }

  private static String orNone(String collation, String binary) {
    return collation.equals(binary) ? "" : collation;
  }
}

package dev.driftgate.plan;

/**
 * The way back from an effect.
 *
 * @param dependable false if what is lost may be gone for good
 * @param note the way back and its window, or why there is none
 */
public record Recovery(boolean dependable, String note) {
  public static Recovery by(String note) {
    return new Recovery(true, note);
  }

  public static Recovery none(String note) {
    return new Recovery(false, note);
  }
}

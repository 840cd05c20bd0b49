package dev.driftgate.model.shared;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import dev.driftgate.model.Column;
import dev.driftgate.model.DataType;
import dev.driftgate.model.Platform;
import dev.driftgate.model.SchemaObject;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The values that a column of a seed can hold, and the one spelling of each as text.
 *
 * @param size the most characters, bits or digits in all
 * @param scale the most digits after the point, of a number or of the seconds
 */
public record ValueType(Sort sort, int size, int scale) {
  public enum Sort {
    TEXT,
    /** Text that is stored with blanks up to its size. */
    PADDED_TEXT,
    /** A whole number with a sign. */
    INTEGER,
    DECIMAL,
    /** A binary floating-point number of 32 or 64 bits. */
    FLOAT,
    BOOLEAN,
    DATE,
    TIME,
    /** A date and time in no zone. */
    TIMESTAMP,
    /** A moment, which is spelled in UTC. */
    INSTANT,
    /** A moment that keeps the offset it was given with. */
    OFFSET_TIMESTAMP
  }

  /** The lengths are bounded, so that no text makes a number too large to work with. */
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d{1,400}(?:\\.\\d{0,400})?|\\.\\d{1,400})(?:[eE][+-]?\\d{1,4})?");

  private static final Pattern LONG_EXPONENT = Pattern.compile("[eE]\\+?\\d\\d");
  private static final ImmutableSet<Sort> DATED =
      ImmutableSet.of(Sort.DATE, Sort.TIMESTAMP, Sort.INSTANT, Sort.OFFSET_TIMESTAMP);
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)(nan)|([+-]?)inf(?:inity)?");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?i)(?:(\\+?\\d{4,5})[-/.](\\d\\d?)[-/.](\\d\\d?)(?:T| +|$))?"
              + "(?:(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)? ?(Z|UTC|[+-][\\d:]{2,8})?)?");
  private static final DateTimeFormatter CLOCK = DateTimeFormatter.ISO_LOCAL_TIME;

  public static ValueType of(Sort sort) {
    return new ValueType(sort, 0, 0);
  }

  /** The types of the columns that a seed can name, by their keys and in the table's order. */
  public static Map<String, ValueType> of(SchemaObject table, Platform platform) {
    Map<String, ValueType> types = new LinkedHashMap<>();
    for (Column column : table.columns()) {
      if (column.generated().isEmpty()
          && column.type().orElse(null) instanceof DataType.Scalar scalar) {
        platform
            .valueType(scalar)
            .ifPresent(type -> types.put(platform.columnKey(column.name()), type));
      }
    }
    return types;
  }

  public boolean isText() {
    return sort == Sort.TEXT || sort == Sort.PADDED_TEXT;
  }

  /** The value's one spelling; empty if this type cannot hold the value exactly. */
  public Optional<String> canonical(String text) {
    String bare = text.strip();
    return switch (sort) {
      case TEXT -> Optional.of(text).filter(this::isShortEnough);
      case PADDED_TEXT ->
          Optional.of(CharMatcher.is(' ').trimTrailingFrom(text)).filter(this::isShortEnough);
      case INTEGER, DECIMAL -> number(bare).filter(this::fits).map(BigDecimal::toPlainString);
      case FLOAT -> floating(bare);
      case BOOLEAN ->
          switch (Ascii.toLowerCase(bare)) {
            case "true", "t", "yes", "y", "1" -> Optional.of("true");
            case "false", "f", "no", "n", "0" -> Optional.of("false");
            default -> Optional.empty();
          };
      case DATE, TIME, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP -> {
        try {
          yield Optional.of(MOMENT.matcher(bare)).filter(Matcher::matches).flatMap(this::moment);
        } catch (DateTimeException noSuchDay) {
          yield Optional.empty();
        }
      }
    };
  }

  /**
   * Whether an exact number is written as a spreadsheet shortens one, with an exponent in place of
   * its last digits.
   */
  public boolean mayHaveLostDigits(String text) {
    String bare = text.strip();
    if ((sort != Sort.INTEGER && sort != Sort.DECIMAL) || !NUMBER.matcher(bare).matches()) {
      return false;
    }
    BigDecimal number = new BigDecimal(bare);
    return number.scale() < 0 && number.signum() != 0 && LONG_EXPONENT.matcher(bare).find();
  }

  /** Whether the text is written as this type's dates are, but the calendar has no such day. */
  public boolean namesNoDay(String text) {
    Matcher parts = MOMENT.matcher(text.strip());
    if (!DATED.contains(sort) || !parts.matches() || parts.group(1) == null) {
      return false;
    }
    int month = Integer.parseInt(parts.group(2));
    return month < 1
        || month > 12
        || !YearMonth.of(Integer.parseInt(parts.group(1)), month)
            .isValidDay(Integer.parseInt(parts.group(3)));
  }

  /** A canonical value as the platform stores it. */
  public String stored(String value) {
    return sort == Sort.PADDED_TEXT
        ? value + " ".repeat(Math.max(0, size - value.codePointCount(0, value.length())))
        : value;
  }

  /** What a value must be, for an error's remedy. */
  public String expected() {
    String seconds = ", with at most " + scale + " decimals";
    return switch (sort) {
      case TEXT, PADDED_TEXT -> "at most " + size + " characters";
      case INTEGER -> "a whole number from " + (-1L << (size - 1)) + " to " + ~(-1L << (size - 1));
      case DECIMAL ->
          "a plain number with at most "
              + (size - scale)
              + " digits before the point and "
              + scale
              + " after it";
      case FLOAT -> "a plain number, such as 1234.5";
      case BOOLEAN -> "true or false";
      case DATE -> "a date as YYYY-MM-DD";
      case TIME -> "a time as HH:MM:SS" + seconds;
      case TIMESTAMP -> "YYYY-MM-DD HH:MM:SS" + seconds + " and no offset";
      case INSTANT, OFFSET_TIMESTAMP -> "YYYY-MM-DD HH:MM:SS+HH:MM" + seconds;
    };
  }

  private boolean isShortEnough(String text) {
    return text.codePointCount(0, text.length()) <= size;
  }

  private static Optional<BigDecimal> number(String text) {
    return Optional.of(text)
        .filter(NUMBER.asMatchPredicate())
        .map(BigDecimal::new)
        .map(BigDecimal::stripTrailingZeros);
  }

  private boolean fits(BigDecimal number) {
    return number.scale() <= scale
        && (sort == Sort.INTEGER
            ? number.toBigInteger().bitLength() < size
            : number.abs().compareTo(BigDecimal.TEN.pow(size - scale)) < 0);
  }

  /**
   * The fewest digits that read back as the same number, which Double.toString gives only from Java
   * 19.
   */
  private Optional<String> floating(String text) {
    Matcher word = NOT_FINITE.matcher(text);
    if (word.matches()) {
      return Optional.of(
          word.group(1) != null ? "NaN" : word.group(2).equals("-") ? "-inf" : "inf");
    }
    ToDoubleFunction<BigDecimal> read =
        number ->
            size == 32
                ? Float.parseFloat(number.toString())
                : Double.parseDouble(number.toString());
    return number(text)
        .map(read::applyAsDouble)
        .filter(Double::isFinite)
        .flatMap(
            value ->
                IntStream.rangeClosed(1, 17)
                    .mapToObj(digits -> new BigDecimal(value).round(new MathContext(digits)))
                    .filter(
                        rounded -> Double.compare(read.applyAsDouble(rounded), value + 0.0) == 0)
                    .findFirst())
        .map(number -> Math.abs(number.scale()) < 20 ? number.toPlainString() : number.toString());
  }

  private Optional<String> moment(Matcher parts) {
    IntUnaryOperator part =
        group -> parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    String fraction = CharMatcher.is('0').trimTrailingFrom(Strings.nullToEmpty(parts.group(7)));
    LocalTime time =
        LocalTime.of(
            part.applyAsInt(4),
            part.applyAsInt(5),
            part.applyAsInt(6),
            Integer.parseInt(Strings.padEnd(fraction, 9, '0')));
    String zone = parts.group(8);
    boolean zoned = sort == Sort.INSTANT || sort == Sort.OFFSET_TIMESTAMP;
    if (fraction.length() > scale
        || (zone != null && !zoned)
        || (sort == Sort.TIME
            ? parts.group(1) != null || parts.group(4) == null
            : parts.group(1) == null)) {
      return Optional.empty();
    }
    if (sort == Sort.TIME) {
      return Optional.of(CLOCK.format(time));
    }
    OffsetDateTime given =
        LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
            .atTime(time)
            .atOffset(
                zone == null || Character.isLetter(zone.charAt(0))
                    ? ZoneOffset.UTC
                    : ZoneOffset.of(zone));
    OffsetDateTime moment =
        sort == Sort.INSTANT ? given.withOffsetSameInstant(ZoneOffset.UTC) : given;
    if (moment.getYear() < 1 || moment.getYear() > 9999) {
      return Optional.empty();
    }
    return sort == Sort.DATE
        ? Optional.of(moment.toLocalDate().toString())
            .filter(day -> time.equals(LocalTime.MIDNIGHT))
        : Optional.of(
            moment.toLocalDate()
                + " "
                + CLOCK.format(moment)
                + (zoned ? moment.getOffset().getId().replace("Z", "+00:00") : ""));
  }
}

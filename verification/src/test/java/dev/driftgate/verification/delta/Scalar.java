package dev.driftgate.verification.delta;

import static java.time.ZoneOffset.UTC;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A column type with its edge values, and conversions that owe nothing to Spark or Driftgate. */
enum Scalar {
  TINYINT("TINYINT"),
  SMALLINT("SMALLINT"),
  INT("INT"),
  BIGINT("BIGINT"),
  MONEY("DECIMAL(10,2)"),
  WIDE_DECIMAL("DECIMAL(38,10)"),
  FLOAT("FLOAT"),
  DOUBLE("DOUBLE"),
  CHAR("CHAR(3)"),
  SHORT_TEXT("VARCHAR(5)"),
  LONG_TEXT("VARCHAR(40)"),
  STRING("STRING"),
  BOOLEAN("BOOLEAN"),
  BINARY("BINARY"),
  DATE("DATE"),
  TIMESTAMP_NTZ("TIMESTAMP_NTZ"),
  TIMESTAMP("TIMESTAMP");

  /** Unlike an array, equal to another of the same content. */
  record Bytes(String hex) {}

  private static final ImmutableList<String> TEXTS =
      ImmutableList.of(
          "",
          " ",
          "a  ",
          "NULL",
          "it's",
          "\\n\\",
          "\"`;--",
          "é世界",
          "😀",
          "a\nb\tc",
          "${x} /* $$ %s",
          "007",
          "x".repeat(40),
          "y".repeat(300));

  final String sql;

  Scalar(String sql) {
    this.sql = sql;
  }

  List<Scalar> wider() {
    return switch (this) {
      case TINYINT -> List.of(SMALLINT, INT, BIGINT, DOUBLE, WIDE_DECIMAL);
      case SMALLINT -> List.of(INT, BIGINT, DOUBLE);
      case INT -> List.of(BIGINT, DOUBLE, WIDE_DECIMAL);
      case BIGINT, MONEY -> List.of(WIDE_DECIMAL);
      case FLOAT -> List.of(DOUBLE);
      case CHAR, SHORT_TEXT -> List.of(LONG_TEXT, STRING);
      case LONG_TEXT -> List.of(STRING);
      case DATE -> List.of(TIMESTAMP_NTZ);
      default -> List.of();
    };
  }

  List<Scalar> narrower() {
    return Stream.of(values()).filter(other -> other.wider().contains(this)).toList();
  }

  /** The types of another family that this one can be cast to. */
  List<Scalar> unrelated() {
    return switch (this) {
      case TINYINT, SMALLINT, INT, MONEY, WIDE_DECIMAL, DOUBLE, BOOLEAN -> List.of(STRING);
      case BIGINT -> List.of(STRING, DOUBLE);
      case DATE -> List.of(STRING, TIMESTAMP);
      case STRING -> List.of(INT, BIGINT, MONEY, BOOLEAN, DATE);
      case TIMESTAMP -> List.of(DATE, TIMESTAMP_NTZ);
      default -> List.of();
    };
  }

  boolean hasLength() {
    return this == CHAR || this == SHORT_TEXT || this == LONG_TEXT;
  }

  /** Delta clusters by neither BOOLEAN nor BINARY, and stores an empty partition value as NULL. */
  boolean canBeKey() {
    return List.of(TINYINT, SMALLINT, INT, BIGINT, MONEY, DATE).contains(this);
  }

  /** Values in the classes that Spark gives back, apart from {@link Bytes}. */
  List<?> edges() {
    return switch (this) {
      case TINYINT -> List.of(Byte.MIN_VALUE, Byte.MAX_VALUE, (byte) 0);
      case SMALLINT -> List.of(Short.MIN_VALUE, Short.MAX_VALUE, (short) -1);
      case INT -> List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
      case BIGINT -> List.of(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 53, (1L << 53) + 1, -1L);
      case MONEY -> decimals("-99999999.99", "99999999.99", "0.01", "0.00");
      case WIDE_DECIMAL ->
          decimals("9".repeat(28) + "." + "9".repeat(10), "-0.0000000001", "1.0000000000");
      case FLOAT ->
          List.of(-Float.MAX_VALUE, Float.MIN_VALUE, 0.1f, Float.NaN, Float.POSITIVE_INFINITY);
      case DOUBLE ->
          List.of(Double.MAX_VALUE, Double.MIN_VALUE, 0.1, Double.NaN, Double.NEGATIVE_INFINITY);
      case CHAR, SHORT_TEXT, LONG_TEXT, STRING ->
          TEXTS.stream().filter(text -> from(text).isPresent()).toList();
      case BOOLEAN -> List.of(true, false);
      case BINARY -> List.of(new Bytes(""), new Bytes("00ff27"));
      case DATE ->
          Stream.of("0001-01-01", "1582-10-10", "2024-02-29", "9999-12-31")
              .map(LocalDate::parse)
              .toList();
      case TIMESTAMP_NTZ -> times().toList();
      case TIMESTAMP -> times().map(time -> time.toInstant(UTC)).toList();
    };
  }

  private static List<BigDecimal> decimals(String... texts) {
    return Stream.of(texts).map(BigDecimal::new).toList();
  }

  private static Stream<LocalDateTime> times() {
    return Stream.of(
            "0001-01-01T00:00:00", "1969-12-31T23:59:59.999999", "9999-12-31T23:59:59.999999")
        .map(LocalDateTime::parse);
  }

  /** The edge values of either type that a column of this type can take to the other and back. */
  List<Object> edgesThatFit(Scalar target) {
    return Stream.<Object>concat(
            edges().stream(), target.edges().stream().flatMap(edge -> from(edge).stream()))
        .filter(value -> target.from(value).flatMap(this::from).equals(Optional.of(value)))
        .distinct()
        .toList();
  }

  /** A value of any type as one of this type, if there is one. */
  Optional<Object> from(Object value) {
    try {
      return Optional.ofNullable(convert(value));
    } catch (ArithmeticException | NumberFormatException | DateTimeParseException noSuchValue) {
      return Optional.empty();
    }
  }

  private Object convert(Object value) {
    String text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    int length = text.codePointCount(0, text.length());
    return switch (this) {
      case TINYINT -> Byte.valueOf(exact(value).byteValueExact());
      case SMALLINT -> Short.valueOf(exact(value).shortValueExact());
      case INT -> Integer.valueOf(exact(value).intValueExact());
      case BIGINT -> Long.valueOf(exact(value).longValueExact());
      case MONEY -> decimal(value, 10, 2);
      case WIDE_DECIMAL -> decimal(value, 38, 10);
      case FLOAT -> Float.valueOf(((Number) value).floatValue());
      case DOUBLE ->
          value instanceof Number number ? (Object) number.doubleValue() : Double.valueOf(text);
      case CHAR -> length == 3 ? text : null;
      case SHORT_TEXT -> length <= 5 ? text : null;
      case LONG_TEXT -> length <= 40 ? text : null;
      case STRING -> text;
      case BOOLEAN -> text.matches("true|false") ? Boolean.valueOf(text) : null;
      case BINARY -> value;
      case DATE -> time(value).toLocalDate();
      case TIMESTAMP_NTZ -> time(value);
      case TIMESTAMP -> time(value).toInstant(UTC);
    };
  }

  private static BigDecimal exact(Object value) {
    return value instanceof Double number
        ? new BigDecimal(number.doubleValue())
        : new BigDecimal(value.toString());
  }

  private static BigDecimal decimal(Object value, int precision, int scale) {
    BigDecimal scaled = exact(value).setScale(scale);
    return scaled.precision() <= precision ? scaled : null;
  }

  private static LocalDateTime time(Object value) {
    if (value instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, UTC);
    }
    return value instanceof LocalDateTime time
        ? time
        : LocalDate.parse(value.toString()).atStartOfDay();
  }

  String literal(Object value) {
    if (value instanceof Bytes bytes) {
      return "X'" + bytes.hex() + "'";
    }
    if (hasLength() || this == STRING) {
      return quoted((String) value);
    }
    Object text = this == TIMESTAMP_NTZ ? time(value).toInstant(UTC) : value;
    return "CAST('" + text.toString().replace("Z", "") + "' AS " + sql + ")";
  }

  static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
  }

  /** What a column of this type has as its DEFAULT, if it has one. */
  Object defaultValue() {
    return switch (this) {
      case BOOLEAN, BINARY, DATE, TIMESTAMP_NTZ, TIMESTAMP -> edges().get(1);
      default -> convert(100);
    };
  }

  /** The same text for all numbers, so that a default can outlive a change of type. */
  String defaultSql() {
    return defaultValue() instanceof Number ? "100" : literal(defaultValue());
  }
}

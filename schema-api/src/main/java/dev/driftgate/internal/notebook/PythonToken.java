package dev.driftgate.internal.notebook;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** A name, a number, a string or a symbol in Python code, as it is written. */
record PythonToken(Type type, String text, int start) {
  /** The sorts of token. A number counts as a name. */
  enum Type {
    NAME,
    STRING,
    SYMBOL
  }

  int end() {
    return start + text.length();
  }

  boolean isName() {
    return type == Type.NAME;
  }

  boolean isString() {
    return type == Type.STRING;
  }

  boolean is(String other) {
    return text.equals(other);
  }

  /** 1 for an opening bracket, -1 for a closing one, else 0. */
  int nesting() {
    return switch (text.charAt(0)) {
      case '(', '[', '{' -> 1;
      case ')', ']', '}' -> -1;
      default -> 0;
    };
  }

  /** A string's prefix, in lower case. */
  String prefix() {
    return Ascii.toLowerCase(text.substring(0, CharMatcher.anyOf("'\"").indexIn(text)));
  }
}
